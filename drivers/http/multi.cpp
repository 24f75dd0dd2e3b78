#include "multi.hpp"

#include <utility>

#include <boost/asio/post.hpp>

namespace misstep::drivers {
namespace {

constexpr long most_idle_connections = 16'384;

Multi::Client* client_of(CURL* handle) {
  void* client = nullptr;
  curl_easy_getinfo(handle, CURLINFO_PRIVATE, &client);
  return static_cast<Multi::Client*>(client);
}

curl_socket_t open_socket(void* sockets, curlsocktype /*purpose*/, curl_sockaddr* address) {
  return static_cast<Sockets*>(sockets)->open(*address);
}

int close_socket(void* sockets, curl_socket_t socket) {
  static_cast<Sockets*>(sockets)->close(socket);
  return 0;
}

int curl_events(std::uint32_t events) {
  // An error counts as readable: a reply may lie in front of it, and reading gives the better message.
  return ((events & (EPOLLIN | EPOLLHUP | EPOLLERR)) != 0 ? CURL_CSELECT_IN : 0) |
         ((events & EPOLLOUT) != 0 ? CURL_CSELECT_OUT : 0);
}

}  // namespace

Multi::Multi(boost::asio::io_context& context)
    : context_(context),
      sockets_(context, [this](std::span<const epoll_event> ready) { work(ready); }),
      alarm_(context, [this] {
        due_ = true;
        work({});
      }) {
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETFUNCTION, on_socket);
  curl_multi_setopt(multi_.get(), CURLMOPT_SOCKETDATA, this);
  curl_multi_setopt(multi_.get(), CURLMOPT_TIMERFUNCTION, on_timer);
  curl_multi_setopt(multi_.get(), CURLMOPT_TIMERDATA, this);
  curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, most_idle_connections);
  // One request at a time on a connection, over HTTP/2 too, so that breaking one off harms no other.
  curl_multi_setopt(multi_.get(), CURLMOPT_PIPELINING, CURLPIPE_NOTHING);
}

void Multi::adopt(CURL* handle, Client& client) {
  curl_easy_setopt(handle, CURLOPT_PRIVATE, &client);
  curl_easy_setopt(handle, CURLOPT_OPENSOCKETFUNCTION, open_socket);
  curl_easy_setopt(handle, CURLOPT_OPENSOCKETDATA, &sockets_);
  curl_easy_setopt(handle, CURLOPT_CLOSESOCKETFUNCTION, close_socket);
  curl_easy_setopt(handle, CURLOPT_CLOSESOCKETDATA, &sockets_);
}

int Multi::on_socket(CURL* handle, curl_socket_t socket, int what, void* multi, void* /*unused*/) {
  static_cast<Multi*>(multi)->sockets_.watch(socket, what);
  if (what != CURL_POLL_REMOVE) return 0;
  if (Client* client = client_of(handle)) client->fell_quiet(socket);
  return 0;
}

int Multi::on_timer(CURLM* /*unused*/, long milliseconds, void* multi) {
  auto& self = *static_cast<Multi*>(multi);
  self.due_ = milliseconds == 0;
  if (milliseconds > 0) {
    self.alarm_.set_in(std::chrono::milliseconds(milliseconds));
  } else {
    self.alarm_.clear();
  }
  self.work_soon();
  return 0;
}

// The requests that the completions start leave in the same round, with no trip through the loop.
void Multi::work(std::span<const epoll_event> ready) {
  will_work_ = true;
  for (const epoll_event& event : ready) act(event.data.fd, curl_events(event.events));
  report_ended();
  if (std::exchange(due_, false)) {
    act(CURL_SOCKET_TIMEOUT, 0);
    report_ended();
  }
  will_work_ = false;
  work_soon();
}

void Multi::work_soon() {
  if (!due_ || std::exchange(will_work_, true)) return;
  boost::asio::post(context_, [alive = std::weak_ptr(self_)] {
    if (const auto self = alive.lock()) (*self)->work({});
  });
}

void Multi::act(curl_socket_t socket, int events) {
  int running = 0;
  curl_multi_socket_action(multi_.get(), socket, events, &running);
}

void Multi::report_ended() {
  int left = 0;
  while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
    client_of(message->easy_handle)->ended(message->data.result);
  }
}

}  // namespace misstep::drivers
