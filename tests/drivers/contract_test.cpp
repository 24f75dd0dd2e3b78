// What every driver promises, whatever its protocol.
#include <vector>

#include <catch2/catch.hpp>

#include "targets.hpp"

namespace misstep::testing {

#define EVERY_DRIVER HttpWithoutBody, HttpWithBody, Lines, Exec, Command

TEMPLATE_TEST_CASE("a request is answered, between the times that its reply names", "", EVERY_DRIVER) {
  TestType target;
  const Instant before = steady_now();
  const Call& call = target.send(target.ask("ping"));
  const Heard heard = target.hear();
  const Instant at_the_target = steady_now();
  target.answer(heard, "pong");

  const Reply& reply = target.reply_to(call);
  CHECK(heard.word == "ping");
  CHECK(reply.fate == Fate::answered);
  CHECK(reply.body == "pong");
  CHECK(reply.problem.empty());
  CHECK(before <= reply.sent);
  CHECK(reply.sent <= at_the_target);
  CHECK(at_the_target <= reply.received);
}

TEMPLATE_TEST_CASE("overlapping requests get their own replies, in any order", "", EVERY_DRIVER) {
  TestType target;
  std::vector<const Call*> calls;
  std::vector<Heard> heard;
  for (unsigned lane = 0; lane < 5; ++lane) {
    Request request = target.ask("word" + std::to_string(lane));
    request.channel.lane = lane;
    calls.push_back(&target.send(request));
  }
  while (heard.size() < calls.size()) heard.insert(heard.begin(), target.hear());
  for (const Heard& each : heard) target.answer(each, each.word);
  for (const Call* call : calls) {
    CHECK(target.reply_to(*call).body == "word" + std::to_string(call->request.channel.lane));
  }
}

TEMPLATE_TEST_CASE("a late reply is never taken for the next one", "", EVERY_DRIVER) {
  TestType target;
  Request hasty = target.ask("first");
  hasty.timeout = std::chrono::milliseconds(700);
  const Call& first = target.send(hasty);
  const Heard ignored = target.hear();
  CHECK(target.reply_to(first).fate == Fate::timed_out);
  CHECK_THAT(first.reply->problem, Catch::Contains("700ms"));

  const Call& second = target.send(target.ask("second"));
  const Heard heard = target.hear();
  target.answer(ignored, "late");
  target.answer(heard, "fresh");
  CHECK(target.reply_to(second).body == "fresh");
}

TEMPLATE_TEST_CASE("a reply past the size limit ends its request", "", EVERY_DRIVER) {
  TestType target;
  const Call& call = target.send(target.ask("more"));
  target.answer(target.hear(), std::string(most_reply_bytes + 100'000, 'x'));
  const Reply& reply = target.reply_to(call);
  CHECK((reply.fate == Fate::malformed || reply.fate == Fate::unusable));
  CHECK_THAT(reply.problem, Catch::Contains("16 MiB"));
}

TEMPLATE_TEST_CASE("a completion may end its session and send the next request", "", EVERY_DRIVER) {
  TestType target;
  const Request first = target.ask("first");
  const Call* second = nullptr;
  target.driver->send(first, [&](const Reply& /*reply*/) {
    target.driver->end_session(first.channel.session);
    second = &target.send(target.ask("second"));
  });
  const Heard heard = target.hear();
  target.answer(heard, "one");
  if (!std::is_same_v<TestType, Exec>) heard.peer->close();
  target.answer(target.hear(), "two");
  CHECK(target.reply_to(*second).body == "two");
}

TEMPLATE_TEST_CASE("a held request is answered after its release", "", EVERY_DRIVER) {
  TestType target;
  const Call& call = target.hold(target.ask("go"));
  target.run_until([&] { return call.release != nullptr; });
  call.release();
  const Heard heard = target.hear();
  target.answer(heard, "gone");
  CHECK(heard.word == "go");
  CHECK(target.reply_to(call).body == "gone");
}

TEMPLATE_TEST_CASE("a reply that comes before the client gives up counts", "", EVERY_DRIVER) {
  TestType target;
  const Call& call = target.break_off(target.ask("quick"), {Break::Kind::abandoned, patience});
  target.answer(target.hear(), "done");
  CHECK(target.reply_to(call).fate == Fate::answered);
  CHECK(call.reply->body == "done");
}

TEMPLATE_TEST_CASE("destroying the driver drops the completions that are due", "", EVERY_DRIVER) {
  TestType target;
  const Call& call = target.send(target.ask("last"));
  target.answer(target.hear(), "unheard");
  target.driver.reset();
  target.run_for_a_moment();
  CHECK_FALSE(call.reply);
}

}  // namespace misstep::testing
