#include "misstep/shop/shop.hpp"

#include <optional>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <fmt/core.h>
#include <poll.h>

#include "misstep/core/diagnostic.hpp"
#include "routes.hpp"

namespace misstep {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

constexpr auto provider_time = std::chrono::milliseconds(10);

// One client's connection. It lives for as long as a handler is waiting on its behalf.
class Visit : public std::enable_shared_from_this<Visit> {
 public:
  Visit(tcp::socket socket, shop::Routes& routes)
      : socket_(std::move(socket)), provider_(socket_.get_executor()), routes_(routes) {}

  void read() {
    http::async_read(socket_, buffer_, parser_.emplace(),
                     [self = shared_from_this()](const error_code& error, std::size_t /*count*/) {
                       if (error) return;
                       const auto& request = self->parser_->get();
                       self->routes_.serve(request.method_string(), request.target(), self->exchange_);
                     });
  }

 private:
  void call_provider(std::function<void()> next) {
    provider_.expires_after(provider_time);
    provider_.async_wait([self = shared_from_this(), next = std::move(next)](const error_code&) { next(); });
  }

  bool client_has_left() {
    pollfd state{.fd = socket_.native_handle(), .events = POLLRDHUP};
    return poll(&state, 1, 0) == 1;
  }

  void write(shop::Answer answer) {
    response_ = {};
    response_.result(static_cast<unsigned>(answer.status));
    response_.keep_alive(parser_->keep_alive());
    response_.set(http::field::content_type, "application/json");
    if (parser_->get().method() != http::verb::head) response_.body() = to_json(std::move(answer.body));
    response_.prepare_payload();
    http::async_write(socket_, response_, [self = shared_from_this()](const error_code& error, std::size_t) {
      if (!error && self->response_.keep_alive()) self->read();
    });
  }

  tcp::socket socket_;
  asio::steady_timer provider_;
  shop::Routes& routes_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  shop::Exchange exchange_{
      .call_provider = [this](std::function<void()> next) { call_provider(std::move(next)); },
      .client_has_left = [this] { return client_has_left(); },
      .answer = [this](shop::Answer answer) { write(std::move(answer)); }};
};

}  // namespace

// The sockets are made by hand, because Asio's own would be inherited by any program that misstep starts.
class Shop::Server {
 public:
  Server(std::uint16_t wanted_port, Condition condition)
      : routes_(condition == Condition::faulty),
        acceptor_(context_, tcp::v4(), socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) {
    acceptor_.set_option(tcp::acceptor::reuse_address(true));
    acceptor_.bind({asio::ip::address_v4::loopback(), wanted_port});
    acceptor_.listen();
    port = acceptor_.local_endpoint().port();
    accept();
    thread_ = std::jthread([this] { context_.run(); });
  }
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() { context_.stop(); }

  std::uint16_t port = 0;

 private:
  void accept() {
    acceptor_.async_wait(tcp::acceptor::wait_read, [this](const error_code& /*error*/) {
      const int client = accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
      if (client >= 0) std::make_shared<Visit>(tcp::socket(context_, tcp::v4(), client), routes_)->read();
      accept();
    });
  }

  shop::Routes routes_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_;
  std::jthread thread_;
};

Shop::Shop(std::uint16_t port, Condition condition) {
  try {
    server_ = std::make_unique<Server>(port, condition);
  } catch (const boost::system::system_error& error) {
    throw InputError({},
                     fmt::format("the shop cannot listen on 127.0.0.1:{}: {}", port, error.code().message()),
                     "choose another port");
  }
}

Shop::~Shop() = default;

std::uint16_t Shop::port() const {
  return server_->port;
}

}  // namespace misstep
