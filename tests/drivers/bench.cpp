#include "bench.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include <arpa/inet.h>
#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <poll.h>
#include <sys/un.h>
#include <unistd.h>

#include "misstep/drivers/drivers.hpp"

namespace misstep::testing {
namespace {

bool wants_more(SSL* tls, int result) {
  return SSL_get_error(tls, result) == SSL_ERROR_WANT_READ;
}

}  // namespace

bool Peer::shake_hands(SSL_CTX* settings) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes without MSG_NOSIGNAL
  tls_.reset(SSL_new(settings));
  SSL_set_fd(tls_.get(), socket_);
  int result = 0;
  bench_.run_until([&] { return result = SSL_accept(tls_.get()), !wants_more(tls_.get(), result); });
  ERR_clear_error();
  return result == 1;
}

void Peer::receive() {
  std::array<char, 65'536> bytes;
  if (tls_) {
    int count = 0;
    while ((count = SSL_read(tls_.get(), bytes.data(), bytes.size())) > 0)
      received_.append(bytes.data(), count);
    has_ended_ = has_ended_ || !wants_more(tls_.get(), count);
    return ERR_clear_error();
  }
  const auto count = recv(socket_, bytes.data(), bytes.size(), 0);
  if (count > 0) received_.append(bytes.data(), static_cast<std::size_t>(count));
  was_reset_ = was_reset_ || (count < 0 && errno == ECONNRESET);
  has_ended_ = has_ended_ || was_reset_ || count == 0;
}

std::string Peer::take(std::size_t count) {
  std::string taken = received_.substr(0, count);
  received_.erase(0, count);
  return taken;
}

std::string Peer::read_through(std::string_view end) {
  bench_.run_until([&] { return receive(), received_.find(end) != std::string::npos; });
  return take(received_.find(end) + end.size());
}

std::string Peer::read(std::size_t count) {
  bench_.run_until([&] { return receive(), received_.size() >= count; });
  return take(count);
}

std::string Peer::read_to_end() {
  bench_.run_until([&] { return receive(), has_ended_; });
  return take(received_.size());
}

std::string Peer::read_for_a_moment() {
  bench_.run_for_a_moment();
  receive();
  return take(received_.size());
}

bool Peer::write(std::string_view bytes) {
  if (tls_) return SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())) > 0;
  bench_.run_until([&] {
    const auto count = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    return bytes.empty() || (count < 0 && errno != EAGAIN);
  });
  return bytes.empty();
}

void Peer::close() {
  if (socket_ >= 0) ::close(std::exchange(socket_, -1));
}

Bench::Bench(const std::string& unix_path)
    : listener_(socket(unix_path.empty() ? AF_INET : AF_UNIX, SOCK_STREAM, 0)) {
  sockaddr_in inet{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  sockaddr_un local{.sun_family = AF_UNIX};
  unix_path.copy(local.sun_path, sizeof local.sun_path - 1);
  auto* address =
      unix_path.empty() ? reinterpret_cast<sockaddr*>(&inet) : reinterpret_cast<sockaddr*>(&local);
  socklen_t size = unix_path.empty() ? sizeof inet : sizeof local;
  REQUIRE(bind(listener_, address, size) == 0);
  REQUIRE(listen(listener_, 4096) == 0);
  getsockname(listener_, address, &size);
  port_ = ntohs(inet.sin_port);
}

Bench::~Bench() {
  peers_.clear();
  driver.reset();
  stop_listening();
}

Peer& Bench::accept() {
  run_until([&] { return has_caller(); });
  const int socket = accept4(listener_, nullptr, nullptr, SOCK_NONBLOCK);
  const int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  return peers_.emplace_back(*this, socket);
}

bool Bench::has_caller() const {
  pollfd waiting{.fd = listener_, .events = POLLIN};
  return poll(&waiting, 1, 0) == 1;
}

void Bench::set_backlog(int size) const {
  REQUIRE(listen(listener_, size) == 0);
}

void Bench::stop_listening() {
  if (listener_ >= 0) close(std::exchange(listener_, -1));
}

Driver::Completion Bench::completion_of(Call& call) {
  return [&call](Reply reply) {
    CHECK_FALSE(call.reply);
    call.reply = std::move(reply);
  };
}

Call& Bench::send(Request request) {
  Call& call = calls_.emplace_back(Call{std::move(request)});
  driver->send(call.request, completion_of(call));
  CHECK_FALSE(call.reply);
  return call;
}

Call& Bench::hold(Request request) {
  Call& call = calls_.emplace_back(Call{std::move(request)});
  driver->send_held(
      call.request, [&call](Driver::Release release) { call.release = std::move(release); },
      completion_of(call));
  return call;
}

Call& Bench::break_off(Request request, const Break& how) {
  Call& call = calls_.emplace_back(Call{std::move(request)});
  driver->send_broken(call.request, how, completion_of(call));
  return call;
}

const Reply& Bench::reply_to(const Call& call) {
  run_until([&] { return call.reply.has_value(); });
  return *call.reply;
}

void Bench::run_until(const std::function<bool()>& holds) {
  const Instant deadline = steady_now() + patience;
  while (!holds()) {
    if (steady_now() > deadline) FAIL("what the test waits for did not happen");
    context.restart();
    context.run_one_for(std::chrono::milliseconds(1));
  }
}

void Bench::run_for_a_moment() {
  const Instant end = steady_now() + moment;
  run_until([&] { return steady_now() > end; });
  context.restart();
  context.poll();
}

HttpBench::HttpBench(const Endpoint& endpoint) {
  driver = make_http_driver(context, endpoint);
}

Request HttpBench::request(const std::string& method, const std::string& path, std::string body) const {
  return {.channel = {SessionId{1}},
          .timeout = patience,
          .method = method,
          .url = fmt::format("http://127.0.0.1:{}{}", port(), path),
          .body = std::move(body)};
}

std::string HttpBench::ok(std::string_view body, std::string_view headers) {
  return fmt::format("HTTP/1.1 200 OK\r\n{}Content-Length: {}\r\n\r\n{}", headers, body.size(), body);
}

SocketBench::SocketBench(Endpoint endpoint) : Bench(endpoint.path) {
  endpoint.scheme = endpoint.path.empty() ? Endpoint::Scheme::tcp : Endpoint::Scheme::unix_socket;
  endpoint.host = "127.0.0.1";
  endpoint.port = port();
  driver = make_socket_driver(context, endpoint);
}

Request SocketBench::request(std::string bytes) const {
  return {.channel = {SessionId{1}}, .timeout = patience, .body = std::move(bytes), .frame = &frame};
}

}  // namespace misstep::testing
