#include <filesystem>

#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <unistd.h>

#include "bench.hpp"

namespace misstep::testing {
namespace {

using namespace std::string_literals;

const Frame smtp{Frame::Kind::smtp};
const Frame resp{Frame::Kind::resp};
const Frame u16{Frame::Kind::u16};
const Frame u32{Frame::Kind::u32};
const Frame job{Frame::Kind::regex, R"((?:JOB \d+ (?P<length>\d+)|[A-Z]+)\r\n)", "\r\n"};

// Opens the bench's connection with one exchange.
Peer& open(SocketBench& bench, const std::string& answer = "HI\n") {
  const Call& call = bench.send(bench.request("HELLO\n"));
  Peer& peer = bench.accept();
  peer.read_through("\n");
  peer.write(answer);
  REQUIRE(bench.reply_to(call).body == "HI");
  return peer;
}

}  // namespace

TEST_CASE("a frame ends in the right place, even when it comes byte by byte") {
  const auto [frame, bytes, body] = GENERATE(table<Frame, std::string, std::string>({
      {Frame{}, "OK 1\n", "OK 1"},
      {Frame{}, "\r\n", ""},
      {smtp, "250-first\r\n250 last\r\n", "250-first\r\n250 last"},
      {smtp, "211-status\r\n 211 text\r\n123 too\r\n211\r\n", "211-status\r\n 211 text\r\n123 too\r\n211"},
      {resp, "$-1\r\n", "$-1"},
      {resp, "$4\r\na\r\nb\r\n", "$4\r\na\r\nb"},
      {resp, "*3\r\n*0\r\n*1\r\n$0\r\n\r\n:5\r\n", "*3\r\n*0\r\n*1\r\n$0\r\n\r\n:5"},
      {resp, "|1\r\n+a\r\n+b\r\n%1\r\n+k\r\n_\r\n", "|1\r\n+a\r\n+b\r\n%1\r\n+k\r\n_"},
      {u16, "\0\3ab\n"s, "ab\n"},
      {u32, "\0\0\0\0"s, ""},
      {job, "EMPTY\r\n", "EMPTY"},
      {job, "JOB 7 3\r\n\xff\r\n\r\n", "JOB 7 3\r\n\xff\r\n"},
  }));
  CAPTURE(bytes);
  SocketBench bench;
  bench.frame = frame;
  const Call& call = bench.send(bench.request(""));
  Peer& peer = bench.accept();
  for (const char byte : bytes) {
    REQUIRE_FALSE(call.reply);
    peer.write({&byte, 1});
    bench.context.run_for(std::chrono::milliseconds(1));
  }
  CHECK(bench.reply_to(call).fate == Fate::answered);
  CHECK(call.reply->body == body);
  CHECK(bench.driver->is_open(call.request.channel));
}

TEST_CASE("bytes that can never be a frame are malformed at once") {
  const auto [frame, bytes, problem] = GENERATE(table<Frame, std::string, std::string>({
      {smtp, "hello\r\n", "three digits"},
      {resp, "HTTP/1.1 400\r\n", "a RESP value"},
      {resp, "$many\r\n", "a length"},
      {resp, "*99999999999\r\n", "16 MiB"},
      {u32, "\xff\xff\xff\xff", "16 MiB"},
      {job, "JOB 7 1\r\nabc", "the trailer"},
      {job, std::string(1'100'000, '?'), "the regex"},
  }));
  SocketBench bench;
  bench.frame = frame;
  const Call& call = bench.send(bench.request(""));
  bench.accept().write(bytes);
  CHECK(bench.reply_to(call).fate == Fate::malformed);
  CHECK_THAT(call.reply->problem, Catch::Contains(problem));
  CHECK_FALSE(bench.driver->is_open(call.request.channel));
}

TEST_CASE("a request gets its length prefix once") {
  SocketBench bench;
  bench.frame = u16;
  bench.send(bench.request(GENERATE("ping"s, "\0\4ping"s)));
  CHECK(bench.accept().read_through("ping") == "\0\4ping"s);
}

TEST_CASE("a request too long for its prefix is not sent") {
  SocketBench bench;
  bench.frame = u16;
  CHECK(bench.reply_to(bench.send(bench.request(std::string(65'536, 'x')))).fate == Fate::unusable);
  CHECK_FALSE(bench.has_caller());
}

TEST_CASE("`replies` says how many frames are read") {
  SocketBench bench;
  bench.frame = smtp;
  Request request = bench.request("QUIET\r\n");
  request.replies = 0;
  CHECK(bench.reply_to(bench.send(request)).fate == Fate::answered);
  request.replies = 2;
  const Call& call = bench.send(request);
  Peer& peer = bench.accept();
  peer.read_through("QUIET\r\nQUIET\r\n");
  peer.write("150 opening\r\n226 done\r\n");
  CHECK(bench.reply_to(call).body == "150 opening\r\n226 done");
  CHECK(call.reply->status == 226);
}

TEST_CASE("a 1yz reply is not the last, unless the config can read the next one itself") {
  const bool reads_pushed = GENERATE(false, true);
  SocketBench bench({.reads_pushed = reads_pushed});
  bench.frame = smtp;
  const Call& call = bench.send(bench.request("LIST\r\n"));
  Peer& peer = bench.accept();
  peer.read_through("\n");
  peer.write("150 opening\r\n451-cannot\r\n451 read\r\n");
  CHECK(bench.reply_to(call).status == (reads_pushed ? 150 : 451));
  const Reply& last = reads_pushed ? bench.reply_to(bench.send(bench.request(""))) : *call.reply;
  CHECK(last.body == "451-cannot\r\n451 read");
}

TEST_CASE("a push of RESP3 is no reply, unless it confirms a subscription") {
  SocketBench bench({.reads_pushed = true});
  bench.frame = resp;
  const std::string push = ">2\r\n$7\r\nmessage\r\n$9\r\nsubscribe";
  const std::string answer =
      GENERATE("+OK", ">2\r\n$9\r\nsubscribe\r\n:1", ">2\r\n$12\r\npunsubscribe\r\n:0");
  const Call& call = bench.send(bench.request("ASK\r\n"));
  Peer& peer = bench.accept();
  peer.read_through("\n");
  peer.write(push + "\r\n" + answer + "\r\n");
  CHECK(bench.reply_to(call).body == answer);
  CHECK(bench.reply_to(bench.send(bench.request(""))).body == push);
}

TEST_CASE("bytes that nobody asked for spoil their connection") {
  SocketBench bench;
  const bool with_the_reply = GENERATE(true, false);
  Peer& peer = open(bench, with_the_reply ? "HI\nstray\n" : "HI\n");
  if (!with_the_reply) peer.write("stray\n");
  peer.read_to_end();
  CHECK_FALSE(bench.driver->is_open({SessionId{1}}));
  open(bench);
}

TEST_CASE("pushed messages wait their turn, and are never taken for replies") {
  SocketBench bench({.reads_pushed = true});
  Peer& peer = open(bench, "HI\nfirst\nsec");
  const Call& call = bench.send(bench.request("ASK\n"));
  peer.read_through("\n");
  peer.write("ond\nANSWER\nthird\n");
  CHECK(bench.reply_to(call).body == "ANSWER");
  Request listen = bench.request("");
  for (const char* message : {"first", "second", "third"})
    CHECK(bench.reply_to(bench.send(listen)).body == message);

  Request briefly = listen;
  briefly.timeout = moment;
  CHECK(bench.reply_to(bench.send(briefly)).fate == Fate::timed_out);
  peer.write("goodbye\n");
  peer.close();
  bench.run_for_a_moment();
  CHECK(bench.reply_to(bench.send(listen)).body == "goodbye");
  CHECK_FALSE(bench.driver->is_open(listen.channel));
}

TEST_CASE("a flood of pushed messages ends its connection") {
  SocketBench bench({.reads_pushed = true});
  Peer& peer = open(bench);
  peer.write(std::string(most_reply_bytes + 1, '\n'));
  peer.read_to_end();
  CHECK_FALSE(bench.driver->is_open({SessionId{1}}));
}

TEST_CASE("`close` and the end of a session drop connections") {
  SocketBench bench;
  Request close = bench.request("");
  close.close = true;
  CHECK_FALSE(bench.driver->is_open(close.channel));
  Peer& first = open(bench);
  CHECK(bench.driver->is_open(close.channel));
  CHECK(bench.reply_to(bench.send(close)).fate == Fate::answered);
  CHECK(first.read_to_end().empty());
  Peer& second = open(bench);
  bench.driver->end_session(close.channel.session);
  CHECK(second.read_to_end().empty());
}

TEST_CASE(
    "a request that counted on an open connection never takes a new one, which would miss its greeting") {
  SocketBench bench;
  Peer& peer = open(bench);
  REQUIRE(bench.driver->is_open({SessionId{1}}));
  peer.write("stray\n");
  peer.read_to_end();
  CHECK(bench.reply_to(bench.send(bench.request("PAY\n"))).fate == Fate::not_sent);
  CHECK_FALSE(bench.has_caller());
}

TEST_CASE("a request that sends nothing takes part in a race like any other") {
  SocketBench bench({.reads_pushed = true});
  Peer& peer = open(bench);
  Request request = bench.request("");
  request.close = GENERATE(false, true);
  const Call& call = bench.hold(request);
  bench.run_until([&] { return call.release != nullptr; });
  CHECK(bench.driver->is_open(request.channel));
  call.release();
  peer.write("news\n");
  CHECK(bench.reply_to(call).body == (request.close ? "" : "news"));
  CHECK(bench.driver->is_open(request.channel) != request.close);
}

TEST_CASE("a half-sent line is cut so that it is no other command") {
  const auto [line, part] = GENERATE(table<std::string, std::string>(
      {{"DEL t1234567890\r\n", "D"}, {"lockdown\n", "l"}, {"{\"do\":123}\n", "{\"do\""}}));
  SocketBench bench;
  bench.break_off(bench.request(line), {Break::Kind::half_sent});
  CHECK(bench.accept().read_to_end() == part);
}

TEST_CASE("a request waits for room in a Unix socket's backlog, and is not sent without") {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("misstep-full-{}.sock", getpid());
  SocketBench bench({.path = path});
  bench.set_backlog(0);  // which leaves room for one
  Request request = bench.request("PAY\n");
  bench.send(request);
  bench.run_until([&] { return bench.has_caller(); });
  request.channel.lane = 1;
  const Call& waiting = bench.send(request);
  request.channel.lane = 2;
  request.timeout = moment;
  CHECK(bench.reply_to(bench.send(request)).fate == Fate::not_sent);
  bench.accept();
  Peer& peer = bench.accept();
  peer.read_through("\n");
  peer.write("OK\n");
  CHECK(bench.reply_to(waiting).body == "OK");
  std::filesystem::remove(path);
}

TEST_CASE("a Unix socket is a target like any other") {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("misstep-{}.sock", getpid());
  SocketBench bench({.path = path});
  open(bench);
  CHECK(std::filesystem::remove(path));
}

}  // namespace misstep::testing
