#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// The way to one target, which all its streams share.
struct Route {
  // Throws InputError.
  Route(boost::asio::io_context& loop, Endpoint target);

  boost::asio::io_context& context;
  Endpoint endpoint;
  std::optional<boost::asio::ssl::context> tls;
  // Looked up once, and again after a connection fails.
  std::vector<boost::asio::generic::stream_protocol::endpoint> addresses;
};

// One TCP, TLS or Unix connection, which is read from all the time so that its end is noticed at once.
class Stream : public std::enable_shared_from_this<Stream> {
 public:
  struct Loss {
    std::string problem;
    bool is_about_certificates = false;
  };

  // Hears nothing after `close` or `on_lost`, and nothing from inside a call to the stream.
  class Listener {
   public:
    virtual void on_connected() = 0;
    virtual void on_written() = 0;
    virtual void on_bytes(std::string_view bytes) = 0;
    virtual void on_lost(const Loss& loss) = 0;

   protected:
    ~Listener() = default;
  };

  Stream(Route& route, Listener& listener) : route_(route), listener_(&listener), socket_(route.context) {}

  void connect();
  void write(std::string_view bytes);  // one at a time
  void close(bool reset);

 private:
  using Error = boost::system::error_code;
  // Naming the executor spares each operation a type-erased copy of it.
  using Socket = boost::asio::basic_stream_socket<boost::asio::generic::stream_protocol,
                                                  boost::asio::io_context::executor_type>;

  // A completion handler that keeps the stream alive, and calls `next` only if all is still well.
  template <typename Next>
  auto then(Next next);

  void look_up();
  void dial();
  bool is_turned_back() const;
  void dial_again();
  void shake_hands();
  void begin();
  void read();
  void lose(const Error& error);

  Route& route_;
  Listener* listener_;
  Socket socket_;
  std::optional<boost::asio::ip::tcp::resolver> resolver_;
  std::optional<boost::asio::steady_timer> pause_;
  std::optional<boost::asio::ssl::stream<Socket&>> tls_;
  bool is_connected_ = false;
  std::string outgoing_;
  std::array<char, 16'384> incoming_;
};

}  // namespace misstep::drivers
