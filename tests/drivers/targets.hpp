#pragma once

#include <string>

#include <fmt/core.h>

#include "bench.hpp"
#include "misstep/core/value.hpp"
#include "misstep/drivers/drivers.hpp"

// One conversation in each driver's protocol: `ask` makes a request of a word, `hear` reads the word at the
// target, and `answer` sends another one back.
namespace misstep::testing {

struct Heard {
  Peer* peer = nullptr;
  std::string word;
  std::int64_t id = 0;
};

struct HttpWithoutBody : HttpBench {
  static constexpr std::string_view request_end = "\r\n\r\n";

  Request ask(const std::string& word) const { return request("POST", "/" + word + "/"); }
  Heard hear() { return hear_on(accept()); }
  static Heard hear_on(Peer& peer) {
    const std::string head = peer.read_through(request_end);
    return {&peer, head.substr(6, head.find("/ HTTP") - 6)};
  }
  static void answer(const Heard& heard, const std::string& word) { heard.peer->write(ok(word)); }
};

struct HttpWithBody : HttpBench {
  static constexpr std::string_view request_end = ";";

  Request ask(const std::string& word) const { return request("POST", "/", word + ";"); }
  Heard hear() { return hear_on(accept()); }
  static Heard hear_on(Peer& peer) {
    peer.read_through("\r\n\r\n");
    const std::string body = peer.read_through(request_end);
    return {&peer, body.substr(0, body.size() - 1)};
  }
  static void answer(const Heard& heard, const std::string& word) { heard.peer->write(ok(word)); }
};

struct Lines : SocketBench {
  static constexpr std::string_view request_end = "\r\n";

  Request ask(const std::string& word) const { return request(word + "\r\n"); }
  Heard hear() { return hear_on(accept()); }
  static Heard hear_on(Peer& peer) {
    const std::string line = peer.read_through(request_end);
    return {&peer, line.substr(0, line.size() - 2)};
  }
  static void answer(const Heard& heard, const std::string& word) { heard.peer->write(word + "\r\n"); }
};

// The driver's program relays its input and output to the bench.
struct Exec : Bench {
  Exec() {
    const std::string relay = "exec bash -c 'exec 3<>/dev/tcp/127.0.0.1/{}; cat <&3 & exec cat >&3'";
    driver = make_exec_driver(context, {.path = fmt::format(fmt::runtime(relay), port())});
    program = &accept();
  }

  static Request ask(const std::string& word) { return {.timeout = patience, .send = word}; }
  Heard hear() const {
    const Value message = parse_json(program->read_through("\n")).value();
    return {program, to_text(message["send"]), *message["id"].if_integer()};
  }
  static void answer(const Heard& heard, const std::string& word) {
    heard.peer->write(to_json(Value::Object{{"id", heard.id}, {"status", 200}, {"body", word}}) + "\n");
  }

  Peer* program = nullptr;
};

// Each command says its word to the bench, and prints what comes back.
struct Command : Bench {
  Command() { driver = make_command_driver(context, {}); }

  Request ask(const std::string& word) const {
    const std::string script = "exec 3<>/dev/tcp/127.0.0.1/$0; echo $1 >&3; exec cat <&3";
    return {.timeout = patience, .command = {"bash", "-c", script, std::to_string(port()), word}};
  }
  Heard hear() {
    Peer& peer = accept();
    const std::string line = peer.read_through("\n");
    return {&peer, line.substr(0, line.size() - 1)};
  }
  static void answer(const Heard& heard, const std::string& word) {
    heard.peer->write(word + "\n");
    heard.peer->close();
  }
};

}  // namespace misstep::testing
