#include <catch2/catch.hpp>

#include "misstep/campaign/replay.hpp"
#include "misstep/core/text.hpp"
#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

enum class Aftermath { not_found, bad_request, back_at_start };

// Loses things between two requests, and never drops a connection.
struct Forgetful : Stage {
  Forgetful(Aftermath aftermath, int jobs, const std::string& more, std::uint64_t seed = 1)
      : Stage(config_of(order_model, more + "rate: 50\njobs: " + std::to_string(jobs)), seed),
        aftermath_(aftermath) {
    front = [this](const Visit& visit) {
      if (visit.id == 0) return std::optional<Response>();
      if (!visit.event.empty() && age() - std::exchange(last_event_at_, age()) < 5ms) raced_at_ = age();
      if (visit.method != "DELETE") on_visit(visit, things[visit.id - 1]);
      return answer_if(things[visit.id - 1].note == "gone", {aftermath_ == Aftermath::not_found ? 404 : 400});
    };
  }

  void forget(Thing& thing) const {
    if (aftermath_ == Aftermath::back_at_start) thing.state = "new";
    if (aftermath_ != Aftermath::back_at_start) thing.note = "gone";
  }
  // With no other sequence as a witness, a restart between a race and its read cannot be told from a lost
  // update.
  void restart_after(Duration delay) {
    loop.set_alarm(loop.now() + delay, [this] {
      if (config.jobs == 1 && age() - raced_at_ < 50ms) return restart_after(7ms);
      for (Thing& thing : things) forget(thing);
    });
  }

  std::function<void(const Visit&, Thing&)> on_visit = [](const Visit& /*visit*/, Thing& /*thing*/) {};

 private:
  Aftermath aftermath_;
  Duration last_event_at_{};
  Duration raced_at_{};
};

bool notes_restart(const Result& result) {
  return std::ranges::any_of(
      result.notes, [](const std::string& note) { return note.find("restarted") != std::string::npos; });
}

}  // namespace

TEST_CASE("a restart with no outage to be seen is a note, and no finding", "[many-seeds]") {
  const Aftermath aftermath =
      GENERATE(Aftermath::not_found, Aftermath::bad_request, Aftermath::back_at_start);
  const int jobs = GENERATE(1, 2, 8);
  const std::string reading = GENERATE(as<std::string>(), observing, "");
  bool was_noted = false;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    Forgetful stage(aftermath, jobs, reading, seed);
    for (Duration delay = 1s + seed * 37ms; delay < 30s; delay += 7013ms) stage.restart_after(delay);
    const Result result = stage.run({.seed = seed, .duration = 30s});
    CAPTURE(aftermath, jobs, reading, seed, findings_of(result));
    CHECK(conclusion_of(result) == Conclusion::nothing_found);
    was_noted = was_noted || notes_restart(result);
  }
  CHECK(was_noted);
}

TEST_CASE("a restart is no finding where the run ends before it can be looked into") {
  Forgetful stage(Aftermath::not_found, 8, observing);
  stage.restart_after(2500ms);
  const Result result = stage.run({.duration = 3s});
  CHECK(findings_of(result).empty());
  CHECK(notes_restart(result));
}

TEST_CASE("a replay fails on a lost entity only where that was the finding, or happens again") {
  const auto [losses, saved_kind, fails] = GENERATE(table<int, FaultKind, bool>({
      {1, FaultKind::accepted_invalid, false},
      {2, FaultKind::accepted_invalid, true},
      {1, FaultKind::refused_valid, true},
  }));
  Forgetful stage(Aftermath::not_found, 1, observing);
  stage.on_visit = [&, left = losses](const Visit& visit, Thing& thing) mutable {
    if (visit.event == "ship" && left-- > 0) stage.forget(thing);
  };
  const FindingFile file{.steps = parse_yaml(make_source("steps", "[pay, ship]")),
                         .kind = saved_kind,
                         .state = "paid",
                         .event = "ship"};
  Stop stop(stage.loop);
  CHECK(stage.loop.run(replay_finding(stage.executor, file, 8, stop)).failure.has_value() == fails);
}

TEST_CASE("a target that gives a deleted entity's id to the next raises no alarm") {
  Stage stage("{states: {new: {pay: paid, cancel: cancelled}, paid: {cancel: cancelled}, cancelled: {}}}",
              std::string(observing) + "rate: 200");
  stage.front = [&](const Visit& visit) {
    const auto gone = std::ranges::find(stage.things, "cancelled", &Thing::state);
    if (visit.id != 0 || gone == stage.things.end()) return std::optional<Response>();
    *gone = {"new"};
    return answer_if(true, {201, Value::Object{{"id", gone - stage.things.begin() + 1}}});
  };
  const Result result = stage.run({.seed = GENERATE(1U, 2U, 3U), .duration = 10s});
  CHECK(findings_of(result).empty());
  CHECK_THAT(joined(result.notes, " "), Catch::Contains("an id that a sequence still held"));
}

TEST_CASE("a double payment is kept, though the run ends before it can be replayed") {
  Stage stage(order_model, "read: {state: json.state}\nrate: 0.25\njobs: 1\n");
  Stop stop(stage.loop);
  stage.rules = [&](Thing& order, const Visit& visit) -> Task<bool> {
    if (visit.event != "pay" || order.state != "paid") co_return co_await Stage::serve_order(order, visit);
    stop.request();
    co_return true;
  };
  const Result result = stage.loop.run(run_campaign(stage.executor, {}, stop));
  CHECK(conclusion_of(result) == Conclusion::findings);
}

TEST_CASE("a rare double payment is not put down to restarts for ever") {
  Stage stage(order_model, "read: {state: json.state}\nrate: 100\njobs: 1\nmix: {race: 0, interrupt: 0}\n");
  int times = 0;
  stage.rules = [&](Thing& order, const Visit& visit) -> Task<bool> {
    if (visit.event == "pay" && order.state == "paid" && ++times % 1000 == 3) co_return true;
    co_return co_await Stage::serve_order(order, visit);
  };
  const Result result = stage.run({.duration = 1h, .most_findings = 1});
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings.front().id == "paid-pay-accepted-invalid");
}

TEST_CASE("one entity that is lost while others last is a finding, even if that happens only once") {
  Forgetful stage(GENERATE(Aftermath::not_found, Aftermath::back_at_start), 8, observing);
  bool has_struck = false;
  stage.on_visit = [&](const Visit& visit, Thing& thing) {
    const bool has_witnesses = stage.things_left() >= 4;
    if (visit.event.empty() && thing.state == "shipped" && has_witnesses && !std::exchange(has_struck, true))
      stage.forget(thing);
  };
  const Result result = stage.run({.duration = 60s});
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings.front().reproduced == 0);
}

TEST_CASE("a timer that never fires is not put down to a restart, though no time is left to replay it") {
  Stage stage("{states: {open: {pay: {}, after 10s: closed}, closed: {}}}", "rate: 200");
  stage.rules = [](Thing&, const Visit&) -> Task<bool> { co_return true; };
  const Result result = stage.run({.seed = GENERATE(1U, 2U, 3U), .duration = 15s});
  REQUIRE(!result.findings.empty());
  CHECK(result.findings.front().kind == FaultKind::timer_late);
}

TEST_CASE("a restart that only sleepers meet is no finding, though no time is left to replay it") {
  Stage stage("{states: {open: {lock: shut, after 15s: done}, shut: {}, done: {}}}",
              std::string(observing) + "rate: 50");
  stage.rules = [&](Thing& thing, const Visit&) -> Task<bool> { co_return thing.moves("open", "shut"); };
  std::size_t lost = 0;
  stage.loop.set_alarm(stage.loop.now() + GENERATE(13s, 14s), [&] { lost = stage.things.size(); });
  stage.front = [&](const Visit& visit) { return answer_if(visit.id != 0 && visit.id <= lost, {404}); };
  const Result result = stage.run({.seed = GENERATE(1U, 2U, 3U, 4U), .duration = 25s});
  CHECK(findings_of(result).empty());
  CHECK(notes_restart(result));
}

namespace {

// A hold that runs out, on a server that takes an unknown name for a new one.
struct Holding : Stage {
  explicit Holding(Duration length, const std::string& more = "rate: 300")
      : Stage("{states: {new: {pay: paid, after 3s: expired}, paid: {}, expired: {}}}", observing + more) {
    front = [this, length](const Visit& visit) {
      if (visit.id != 0) {
        began.resize(std::max(began.size(), visit.id), age());
        if (age() - began[visit.id - 1] >= length) things[visit.id - 1].moves("new", "expired");
      } else {
        began.push_back(age());
      }
      return std::optional<Response>();
    };
  }

  std::vector<Duration> began;
};

}  // namespace

TEST_CASE("a restart that sets timers back is no finding, though shrinking it outlasts the run") {
  Holding stage(3s);
  stage.loop.set_alarm(stage.loop.now() + GENERATE(3s, 6s), [&] {
    for (Thing& thing : stage.things) thing.state = "new";
    std::ranges::fill(stage.began, stage.age());
  });
  CHECK(findings_of(stage.run({.seed = GENERATE(1U, 2U, 3U), .duration = 12s})).empty());
}

TEST_CASE("a timer that is always late is a finding, however short the run") {
  const Result result =
      Holding(5400ms).run({.seed = GENERATE(1U, 2U, 3U), .duration = GENERATE(5s, 12s, 20s)});
  REQUIRE(!result.findings.empty());
  CHECK(result.findings.front().kind == FaultKind::timer_late);
}

TEST_CASE("a replay takes as long over its steps as the finding did, where nothing else fails") {
  const auto fails = [](const std::vector<Duration>& gaps) {
    Holding stage(1s, "");
    const FindingFile file{.steps = parse_yaml(make_source("steps", "[{wait: 800ms}, pay]")), .gaps = gaps};
    Stop stop(stage.loop);
    return stage.loop.run(replay_finding(stage.executor, file, 2, stop)).failure.has_value();
  };
  CHECK(!fails({}));
  CHECK(fails({800ms, 300ms, 1ms}));
}

TEST_CASE("a step that loses its entity, always or now and then, is a finding") {
  Forgetful stage(GENERATE(Aftermath::not_found, Aftermath::back_at_start), GENERATE(1, 8), observing);
  const unsigned one_in = GENERATE(1, 3);
  std::mt19937 random(1);
  stage.on_visit = [&](const Visit& visit, Thing& thing) {
    if (visit.event == "pay" && thing.state == "shipped" && random() % one_in == 0) stage.forget(thing);
  };
  const Result result = stage.run({.duration = 10min, .most_findings = 1});
  REQUIRE(result.findings.size() == 1);
  CHECK(to_yaml_line(result.findings.front().steps) == "[pay, ship, pay]");
}

TEST_CASE("a race that is lost only once is a finding, even where it leaves the entity at its start") {
  Stage stage(
      order_model,
      std::string(
          "observe: {send: 'GET /things/{{id}}', read: {state: json.state}}\njobs: 1\nmix: {interrupt: 0}"));
  const bool undoes = GENERATE(false, true);
  int at_work = 0;
  bool has_struck = false;
  stage.rules = [&](Thing& order, const Visit& visit) -> Task<bool> {
    const bool found_new = order.state == "new";
    const bool overlaps = ++at_work > 1;
    co_await stage.loop.sleep_for(5ms);
    --at_work;
    if (!overlaps || !found_new || visit.event != "pay" || order.state != "paid" ||
        std::exchange(has_struck, true))
      co_return co_await Stage::serve_order(order, visit);
    if (undoes) order.state = "new";
    co_return !undoes;
  };
  const Result result = stage.run({.duration = 60s, .most_findings = 1});
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings.front().kind == FaultKind::not_linearizable);
  CHECK(result.findings.front().reproduced == 0);
}

}  // namespace misstep::simulation
