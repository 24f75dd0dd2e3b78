#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/asio/io_context.hpp>
#include <openssl/ssl.h>

#include "misstep/core/driver.hpp"

// The tests play the target themselves, on real sockets and on the driver's own thread, so that each one
// reads as a dialogue and none depends on timing.
namespace misstep::testing {

inline constexpr Duration patience = std::chrono::seconds(30);
inline constexpr Duration moment = std::chrono::milliseconds(30);

class Bench;

// The target's end of one connection.
class Peer {
 public:
  Peer(Bench& bench, int socket) : bench_(bench), socket_(socket) {}
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { close(); }

  // From here on it speaks TLS. False where the handshake fails.
  bool shake_hands(SSL_CTX* settings);

  std::string read_through(std::string_view end);
  std::string read(std::size_t count);
  std::string read_to_end();
  std::string read_for_a_moment();
  bool was_reset() const { return was_reset_; }

  // False once the driver has closed its end.
  bool write(std::string_view bytes);
  void close();

 private:
  void receive();
  std::string take(std::size_t count);

  Bench& bench_;
  int socket_;
  std::unique_ptr<SSL, decltype(&SSL_free)> tls_{nullptr, SSL_free};
  std::string received_;
  bool has_ended_ = false;
  bool was_reset_ = false;
};

// A request, and what became of it.
struct Call {
  Request request;
  std::optional<Reply> reply;
  Driver::Release release;
};

// A listening socket on loopback, and the driver under test.
class Bench {
 public:
  explicit Bench(const std::string& unix_path = {});
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;
  ~Bench();

  std::uint16_t port() const { return port_; }
  Peer& accept();
  bool has_caller() const;
  void set_backlog(int size) const;
  void stop_listening();

  Call& send(Request request);
  Call& hold(Request request);  // returns before the request is ready
  Call& break_off(Request request, const Break& how);
  const Reply& reply_to(const Call& call);

  void run_until(const std::function<bool()>& holds);
  void run_for_a_moment();

  boost::asio::io_context context;
  std::unique_ptr<Driver> driver;

 private:
  static Driver::Completion completion_of(Call& call);

  int listener_;
  std::uint16_t port_ = 0;
  std::list<Peer> peers_;
  std::list<Call> calls_;
};

// A bench with the HTTP driver.
struct HttpBench : Bench {
  explicit HttpBench(const Endpoint& endpoint = {});
  Request request(const std::string& method, const std::string& path, std::string body = {}) const;
  static std::string ok(std::string_view body, std::string_view headers = {});
};

// A bench with the socket driver.
struct SocketBench : Bench {
  explicit SocketBench(Endpoint endpoint = {});
  Request request(std::string bytes) const;

  Frame frame;
};

}  // namespace misstep::testing
