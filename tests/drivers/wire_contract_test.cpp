// What the drivers with control over single bytes promise besides.
#include <vector>

#include <catch2/catch.hpp>

#include "targets.hpp"

namespace misstep::testing {
namespace {

#define WIRE_DRIVERS HttpWithoutBody, HttpWithBody, Lines

template <typename Target>
Peer& warm_connection(Target& target) {
  const Call& call = target.send(target.ask("warm"));
  const Heard heard = target.hear();
  target.answer(heard, "up");
  REQUIRE(target.reply_to(call).body == "up");
  return *heard.peer;
}

template <typename Target>
bool is_whole(const std::string& bytes) {
  return bytes.ends_with(Target::request_end);
}

}  // namespace

TEMPLATE_TEST_CASE("a refused connection means that nothing was sent", "", WIRE_DRIVERS) {
  TestType target;
  target.stop_listening();
  const Reply& reply = target.reply_to(target.send(target.ask("anyone")));
  CHECK(reply.fate == Fate::not_sent);
  CHECK_THAT(reply.problem, Catch::Contains("connect"));
}

TEMPLATE_TEST_CASE("a request is not sent again when a warm connection dies", "", WIRE_DRIVERS) {
  TestType target;
  Peer& peer = warm_connection(target);
  const Call& call = target.send(target.ask("pay"));
  CHECK(target.hear_on(peer).word == "pay");
  peer.close();
  CHECK(target.reply_to(call).fate == Fate::closed);
  while (target.has_caller()) CHECK(target.accept().read_for_a_moment().empty());
}

TEMPLATE_TEST_CASE("a connection that the target closed while idle is not used", "", WIRE_DRIVERS) {
  TestType target;
  warm_connection(target).close();
  target.run_for_a_moment();
  warm_connection(target);
}

TEMPLATE_TEST_CASE("a held request is not whole until its release, and keeps its warm connection", "",
                   WIRE_DRIVERS) {
  TestType target;
  Peer& peer = warm_connection(target);
  for (int round = 0; round < 2; ++round) {
    const Call& call = target.hold(target.ask("pay"));
    target.run_until([&] { return call.release != nullptr; });
    const std::string start = peer.read_for_a_moment();
    CHECK_THAT(start, Catch::Contains("pay"));
    CHECK_FALSE(is_whole<TestType>(start));
    call.release();
    const std::string rest =
        peer.read_through(TestType::request_end.substr(TestType::request_end.size() - 1));
    CHECK(rest.size() <= 2);
    CHECK(is_whole<TestType>(start + rest));
    target.answer({&peer}, "paid");
    CHECK(target.reply_to(call).body == "paid");
  }
}

TEMPLATE_TEST_CASE("a half-sent request is never whole", "", WIRE_DRIVERS) {
  TestType target;
  const bool is_warm = GENERATE(false, true);
  Peer* peer = is_warm ? &warm_connection(target) : nullptr;
  const Call& call = target.break_off(target.ask("_refund_"), {Break::Kind::half_sent});
  const std::string bytes = (is_warm ? *peer : target.accept()).read_to_end();
  CHECK_THAT(bytes, Catch::Contains("ref"));
  CHECK_FALSE(is_whole<TestType>(bytes));
  CHECK(target.reply_to(call).fate == Fate::broken_off);
  warm_connection(target);
}

TEMPLATE_TEST_CASE("an abandoned request is whole, and ends in a close or a reset", "", WIRE_DRIVERS) {
  TestType target;
  const bool reset = GENERATE(false, true);
  Peer& peer = warm_connection(target);
  const Call& call = target.break_off(target.ask("pay"), {Break::Kind::abandoned, {}, reset});
  CHECK(is_whole<TestType>(peer.read_to_end()));
  CHECK(peer.was_reset() == reset);
  CHECK(target.reply_to(call).fate == Fate::broken_off);
  CHECK_FALSE(target.has_caller());
}

TEMPLATE_TEST_CASE("a stalled request is whole only after its delay", "", WIRE_DRIVERS) {
  TestType target;
  const Instant start = steady_now();
  const Call& call = target.break_off(target.ask("slowly"), {Break::Kind::stalled, moment});
  const Heard heard = target.hear();
  CHECK(steady_now() - start >= moment);
  CHECK(heard.word == "slowly");
  target.answer(heard, "at last");
  CHECK(target.reply_to(call).body == "at last");
}

TEMPLATE_TEST_CASE("a reply to part of a request counts, and its connection is dropped", "", WIRE_DRIVERS) {
  TestType target;
  const auto kind = GENERATE(Break::Kind::half_sent, Break::Kind::stalled);
  const Call& call = target.break_off(target.ask("_refund_"), {kind, 2 * patience});
  Peer& peer = target.accept();
  peer.read_through("ref");
  target.answer({&peer}, "early");
  CHECK(target.reply_to(call).fate == Fate::answered);
  CHECK(call.reply->body == "early");
  CHECK_FALSE(is_whole<TestType>(peer.read_to_end()));
}

TEMPLATE_TEST_CASE("a held request ends when the target closes, and its release then does nothing", "",
                   WIRE_DRIVERS) {
  TestType target;
  const Call& call = target.hold(target.ask("pay"));
  Peer& peer = target.accept();
  target.run_until([&] { return call.release != nullptr; });
  peer.read_through("pay");
  peer.close();
  CHECK(target.reply_to(call).fate == Fate::closed);

  const Call& next = target.hold(target.ask("ship"));
  target.run_until([&] { return next.release != nullptr; });
  call.release();
  CHECK_FALSE(is_whole<TestType>(target.accept().read_for_a_moment()));
}

TEMPLATE_TEST_CASE("a thousand requests can be in flight at once", "", HttpWithBody, Lines) {
  TestType target;
  std::vector<const Call*> calls;
  std::vector<Heard> heard;
  for (std::uint64_t number = 1; number <= 1000; ++number) {
    Request request = target.ask(std::to_string(number));
    request.channel.session = SessionId{number};
    calls.push_back(&target.send(request));
  }
  while (heard.size() < calls.size()) heard.push_back(target.hear());
  for (const Heard& each : heard) target.answer(each, each.word);
  for (std::size_t index = 0; index < calls.size(); ++index) {
    REQUIRE(target.reply_to(*calls[index]).body == std::to_string(index + 1));
  }
}

}  // namespace misstep::testing
