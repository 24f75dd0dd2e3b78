#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "misstep/core/time.hpp"

namespace misstep {

using Headers = std::vector<std::pair<std::string, std::string>>;

// The first header of that name, whatever its case.
const std::string* find_header(const Headers& headers, std::string_view name);
// Those that say something of their reply: not its date, its length and the like.
Headers without_plumbing(const Headers& headers);

// One actor in one sequence: a cookie jar over HTTP, a set of connections on a socket.
enum class SessionId : std::uint64_t {};

// Cookies that this session is given are sent in every other session too, unless it has its own of that name.
inline constexpr SessionId login_session{0};

struct Channel {
  SessionId session{};
  unsigned lane = 0;  // each lane of a session is one socket connection, with one request at a time

  bool operator==(const Channel&) const = default;
};

// Where a socket's reply ends.
struct Frame {
  enum class Kind { line, smtp, resp, u16, u32, regex };

  Kind kind = Kind::line;
  std::string regex;
  std::string trailer;
};

struct Request {
  Channel channel;
  Duration timeout{};  // from the last byte sent; connecting gets as long again

  std::string method;  // HTTP
  std::string url;     // HTTP: whole, and already encoded
  Headers headers;     // HTTP
  // HTTP: the body. Socket: the exact bytes, or none to read a pushed message. exec: JSON, or empty.
  std::string body;
  std::string send;  // exec: the `send` line

  const Frame* frame = nullptr;  // socket; outlives the request
  int replies = 1;               // socket: frames to read, which the reply's body holds in order
  bool close = false;            // drop the channel's connection; nothing is sent

  std::vector<std::string> command;  // a program to run, with its arguments
};

// A reply past this size is malformed.
inline constexpr std::size_t most_reply_bytes = std::size_t{16} << 20;

// The start that a driver keeps of what it quotes, and the end of a program's errors. Far less is shown.
inline constexpr std::size_t most_quoted_bytes = std::size_t{32} << 10;

enum class Fate {
  answered,    // also a request that needs no reply, once it is written
  not_sent,    // certainly not a byte of it reached the target
  closed,      // the connection ended before a whole reply
  timed_out,   // also silence where a pushed message was awaited
  broken_off,  // as the caller asked
  malformed,   // what came back is too large, or is no reply in this protocol
  unusable,    // no request can succeed: a bad certificate, or a driver program that died or printed rubbish
};

struct Reply {
  Fate fate = Fate::answered;
  int status = 0;
  Headers headers;
  std::string body;
  // In plain words, where the fate is not `answered`. What it quotes comes last, and is neither escaped nor
  // cut short: that must wait until secrets are masked. The same holds for a program's header "stderr".
  std::string problem;
  Instant sent;      // no later than the first byte left
  Instant received;  // no earlier than the reply arrived, or the driver gave up
};

// How a request is broken off. A reply that comes first is given as `answered`.
struct Break {
  enum class Kind {
    half_sent,  // send a part, linger for `delay`, and close
    abandoned,  // send all, wait `delay`, and close or reset
    stalled,    // send a part, wait `delay`, send the rest, and read the reply as usual
  };

  Kind kind = Kind::abandoned;
  Duration delay{};
  bool reset = false;
};

// Moves bytes, and never judges them. It never sends a request twice.
//
// Everything runs on one thread. A request outlives its completion, which is called exactly once, and
// may itself send the next request. Destroying the driver drops the completions that are still due.
class Driver {
 public:
  using Completion = std::function<void(Reply)>;
  using Release = std::function<void()>;

  virtual ~Driver() = default;

  virtual void send(const Request& request, Completion done) = 0;

  // For races: does all that can be done before the target may act (connecting, sending all but the last
  // byte), then calls `ready`, whose caller releases the rest. If the request ends before that, only `done`
  // is called. Releasing a request that has ended does nothing.
  virtual void send_held(const Request& request, const std::function<void(Release)>& ready, Completion done);

  // By default the request is sent whole and answered, which tests nothing but is never wrong.
  virtual void send_broken(const Request& request, const Break& how, Completion done);

  // Whether a request on this channel would use a connection that is already there.
  virtual bool is_open(const Channel& /*channel*/) { return true; }

  // The session's login had run out and is now renewed: the login's cookies replace its own of those names.
  virtual void adopt_login(SessionId /*session*/) {}

  // Closes the session's connections and forgets its cookies. None of its requests is in flight.
  virtual void end_session(SessionId /*session*/) {}
};

// How to reach a target, as far as a driver needs to know.
struct Endpoint {
  enum class Scheme { http, https, tcp, tls, unix_socket, exec };
  struct Tls {
    std::string ca;
    std::string cert;
    std::string key;
    bool verify = true;
  };

  Scheme scheme = Scheme::http;
  std::string text;  // as the user wrote it, without a final "/"
  std::string host;  // an IPv6 address has no brackets
  std::uint16_t port = 0;
  std::string path;    // of a unix socket, or the command line of an exec driver
  std::string folder;  // where commands and exec drivers run: that of the config
  Tls tls;
  std::string proxy;
  // Whether some request reads pushed messages. If none does, a message nobody asked for spoils its
  // connection.
  bool reads_pushed = false;

  bool is_http() const { return scheme == Scheme::http || scheme == Scheme::https; }
  bool is_socket() const { return !is_http() && scheme != Scheme::exec; }
};

}  // namespace misstep
