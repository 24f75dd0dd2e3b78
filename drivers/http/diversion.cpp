#include "diversion.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fcntl.h>
#include <sys/socket.h>

namespace misstep::drivers {

Diversion::Diversion(boost::asio::io_context& context, Sockets& sockets, SocketId socket)
    : sockets_(sockets),
      socket_(socket),
      target_(context, fcntl(socket.descriptor, F_DUPFD_CLOEXEC, 0)),
      tap_(context) {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends.data());
  tap_.assign(ends[0]);
  sockets_.redirect(socket_, ends[1]);
  close(ends[1]);
}

Diversion::~Diversion() {
  sockets_.redirect(socket_, target_.native_handle());
}

void Diversion::pass_plain_start(std::function<void()> heard) {
  collect();
  // A cut inside a header could turn its value into another one.
  pass(held_.size() - std::min(held_.size(), std::string_view("\r\n").size()));
  heard_ = std::make_shared<std::function<void()>>(std::move(heard));
  target_.async_wait(boost::asio::posix::descriptor_base::wait_read,
                     [alive = std::weak_ptr(heard_)](const boost::system::error_code& /*error*/) {
                       if (const auto action = alive.lock()) (*action)();
                     });
}

void Diversion::pass_encrypted_start() {
  collect();
  pass(std::min<std::size_t>(held_.size(), 1));
}

void Diversion::pass_rest() {
  collect();
  pass(held_.size());
}

void Diversion::collect() {
  std::array<char, 4096> bytes;
  for (auto count = std::ssize(bytes); count == std::ssize(bytes);) {
    count = read(tap_.native_handle(), bytes.data(), bytes.size());
    if (count > 0) held_.append(bytes.data(), static_cast<std::size_t>(count));
  }
}

void Diversion::pass(std::size_t count) {
  // Headers fit in an idle connection's buffer. If they do not, libcurl finds the connection closed.
  const auto passed = ::send(target_.native_handle(), held_.data(), count, MSG_NOSIGNAL);
  if (std::cmp_not_equal(passed, count)) shutdown(target_.native_handle(), SHUT_RDWR);
  held_.erase(0, count);
}

}  // namespace misstep::drivers
