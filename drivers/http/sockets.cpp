#include "sockets.hpp"

#include <array>
#include <utility>

#include <boost/asio/ip/tcp.hpp>
#include <fcntl.h>
#include <unistd.h>

namespace misstep::drivers {
namespace {

// `ask` is getsockname or getpeername. The port is 0 where the socket has no such address.
boost::asio::ip::tcp::endpoint address_of(int descriptor, int (*ask)(int, sockaddr*, socklen_t*)) {
  boost::asio::ip::tcp::endpoint address;
  auto size = static_cast<socklen_t>(address.capacity());
  ask(descriptor, address.data(), &size);
  return address;
}

}  // namespace

Sockets::Sockets(boost::asio::io_context& context, Listener listener)
    : set_(context, epoll_create1(EPOLL_CLOEXEC)), listener_(std::move(listener)) {
  wait();
}

int Sockets::open(const curl_sockaddr& address) {
  const int descriptor = ::socket(address.family, address.socktype | SOCK_CLOEXEC, address.protocol);
  if (descriptor >= 0) entry(descriptor) = {.serial = ++opened_};
  return descriptor;
}

void Sockets::close(int descriptor) {
  set_watched(descriptor, 0);
  entry(descriptor) = {};
  ::close(descriptor);
}

void Sockets::watch(int descriptor, int curl_poll) {
  Entry& socket = entry(descriptor);
  socket.wanted = 0;
  if (curl_poll == CURL_POLL_IN || curl_poll == CURL_POLL_INOUT) socket.wanted |= EPOLLIN;
  if (curl_poll == CURL_POLL_OUT || curl_poll == CURL_POLL_INOUT) socket.wanted |= EPOLLOUT;
  const bool may_stay = socket.wanted == 0 && socket.serial != 0;
  if (!may_stay) set_watched(descriptor, socket.wanted);
}

std::optional<SocketId> Sockets::find(int local_port, std::string_view peer_address, int peer_port) {
  for (int descriptor = 0; std::cmp_less(descriptor, entries_.size()); ++descriptor) {
    Entry& socket = entry(descriptor);
    if (socket.serial == 0) continue;
    if (socket.local_port == 0) socket.local_port = address_of(descriptor, getsockname).port();
    if (socket.local_port != local_port) continue;
    const auto peer = address_of(descriptor, getpeername);
    if (peer.port() == peer_port && peer.address().to_string() == peer_address) {
      return SocketId{descriptor, socket.serial};
    }
  }
  return std::nullopt;
}

bool Sockets::is_open(SocketId socket) const {
  return socket.serial != 0 && entries_[socket.descriptor].serial == socket.serial;
}

void Sockets::redirect(SocketId socket, int other) {
  if (!is_open(socket)) return;
  set_watched(socket.descriptor, 0);
  dup3(other, socket.descriptor, O_CLOEXEC);
  set_watched(socket.descriptor, entry(socket.descriptor).wanted);
}

Sockets::Entry& Sockets::entry(int descriptor) {
  if (std::cmp_greater_equal(descriptor, entries_.size())) entries_.resize(descriptor + std::size_t{1});
  return entries_[descriptor];
}

void Sockets::set_watched(int descriptor, std::uint32_t events) {
  const std::uint32_t before = std::exchange(entry(descriptor).watched, events);
  if (before == events) return;
  epoll_event event{.events = events, .data = {.fd = descriptor}};
  const int change = before == 0 ? EPOLL_CTL_ADD : events == 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD;
  epoll_ctl(set_.native_handle(), change, descriptor, &event);
}

void Sockets::wait() {
  set_.async_wait(boost::asio::posix::descriptor_base::wait_read,
                  [alive = std::weak_ptr(self_)](const boost::system::error_code& /*error*/) {
                    const auto self = alive.lock();
                    if (!self) return;
                    (*self)->report_ready();
                    (*self)->wait();
                  });
}

void Sockets::report_ready() {
  std::array<epoll_event, 128> events;
  const int count = epoll_wait(set_.native_handle(), events.data(), events.size(), 0);
  std::size_t wanted = 0;
  for (int index = 0; index < count; ++index) {
    const int descriptor = events[index].data.fd;
    if (entry(descriptor).wanted == 0) {
      set_watched(descriptor, 0);
    } else {
      events[wanted++] = events[index];
    }
  }
  listener_(std::span(events).first(wanted));
}

}  // namespace misstep::drivers
