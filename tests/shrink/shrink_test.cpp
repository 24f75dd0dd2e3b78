#include "misstep/shrink/shrink.hpp"

#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "misstep/core/loop.hpp"
#include "support/models.hpp"

namespace misstep {
namespace {

// Says, from the steps so far as "state/step", whether the last one fails.
using Strikes = std::function<bool(const std::vector<std::string>&)>;

struct Shrinking {
  std::string steps;
  int reproduced = 0;
  int tries = 0;
  std::size_t runs = 0;
  std::size_t length = 0;
  bool leaves_original = false;
};

Task<Trial> trial_on(const Model& model, const Strikes& strikes, const Steps& steps) {
  Trial trial{.result = Trial::Result::passed};
  Configuration now = start_configurations(model).front();
  std::vector<std::string> history;
  for (const Step& step : steps) {
    const StateId state = now.states.front();
    trial.steps.push_back(step);
    trial.states.push_back(state);
    history.push_back(model.states[state].name + "/" + describe(model, step));
    trial.elapsed += step.calls.empty() ? step.delay : std::chrono::milliseconds(10);
    if (strikes(history)) {
      trial.result = Trial::Result::failed;
      trial.signature = {FaultKind::error, state};
      if (!step.calls.empty()) trial.signature.event = step.calls.front().event;
      break;
    }
    for (const Call& call : step.calls) now = successors(model, now, call).front().next;
  }
  co_return trial;
}

Shrinking shrunk_from(const std::string& model_yaml, const std::string& steps, const Strikes& strikes,
                      const std::vector<std::string>& passed = {}) {
  const Model model = written::model(model_yaml);
  const Steps given = written::steps(model, steps);
  SimulatedLoop loop;
  Trial original;
  for (int tries = 0; tries < 100 && original.result != Trial::Result::failed; ++tries)
    original = loop.run(trial_on(model, strikes, given));
  REQUIRE(original.result == Trial::Result::failed);

  std::size_t runs = 0;
  const Replay replay = [&](const Steps& candidate) {
    ++runs;
    return trial_on(model, strikes, candidate);
  };
  ShrinkOptions options{.visibility = written::visibility(model, true), .clock_speed = 1, .width = 1};
  for (const std::string& each : passed) options.passed.push_back(written::steps(model, each));
  const Shrunk result = loop.run(shrink(model, original, replay, options));
  return {to_yaml_line(steps_value(model, result.steps)),
          result.reproduced,
          result.tries,
          runs,
          result.steps.size(),
          result.leaves_original};
}

bool has(const std::vector<std::string>& history, const char* step) {
  return std::ranges::count(history, step) > 0;
}

const std::string long_way =
    "[deliver, review, open, open, deliver, start, start, review, open, start, reopen, review, review, "
    "deliver, start, reopen, start, review, deliver, reject]";

TEST_CASE("a wrong cell takes one candidate and one confirmation") {
  const Shrinking result = shrunk_from(
      written::ticket, long_way, [](const auto& history) { return history.back() == "delivered/reject"; },
      {"[reject, reject]"});
  CHECK(result.steps == "[open, start, review, deliver, reject]");
  CHECK(result.runs == 2);
  CHECK(std::pair(result.reproduced, result.tries) == std::pair(2, 2));
}

TEST_CASE("an earlier cause is found by halving") {
  const Shrinking result = shrunk_from(written::ticket, long_way, [](const auto& history) {
    return history.back() == "delivered/reject" && has(history, "working/reopen");
  });
  CHECK(result.steps == "[open, start, reopen, review, deliver, reject]");
  CHECK(result.runs <= 12);
}

TEST_CASE("the shortest sequence may take steps that the original lacks") {
  const Shrinking result = shrunk_from(
      written::ticket, "[open, start, {repeat: [review, deliver, reopen, start], times: 3}, review]",
      [](const auto& history) { return std::ranges::count(history, "working/review") == 4; });
  CHECK(result.steps == "[open, {repeat: [start, review], times: 4}]");
}

TEST_CASE("the general passes are enough where no explanation fits") {
  const Shrinking result = shrunk_from(written::ticket, long_way, [](const auto& history) {
    return history.back() == "delivered/reject" && has(history, "reported/review") &&
           has(history, "open/deliver") && has(history, "in review/review");
  });
  CHECK(result.steps == "[review, open, deliver, start, review, review, deliver, reject]");
}

TEST_CASE("a cause may be any move back, so a shorter loop than the original's will do") {
  const Shrinking result =
      shrunk_from("states: {a: {go: b}, b: {go: c, undo: a}, c: {go: d}, d: {go: e, redo: a}, e: {}}",
                  "[go, go, go, redo, go, go, go, go]", [](const auto& history) {
                    return history.back() == "d/go" && (has(history, "b/undo") || has(history, "d/redo"));
                  });
  CHECK(result.steps == "[go, undo, go, go, go, go]");
}

TEST_CASE("a fault of every event that keeps the state is shown at the nearest such") {
  const Shrinking result = shrunk_from(
      "states: {a: {go: b, note: a}, b: {go: c}, c: {edit: c}}", "[go, go, edit]",
      [](const auto& history) { return history.back() == "c/edit" || history.back() == "a/note"; },
      {"[go, {repeat: [edit], times: 24}]"});
  CHECK(result.steps == "[note]");
}

TEST_CASE("a race touches the cells of every order of its calls") {
  const Model model = written::model("states: {new: {pay: paid, cancel: gone}, paid: {}, gone: {}}");
  const Trial trial{.steps = written::steps(model, "[{race: [pay, cancel]}]")};
  std::set<std::string> cells;
  for (const Cause& touched : items_touched(model, trial)) {
    const std::size_t cell = cell_of_item(model, touched.item);
    cells.insert(model.states[static_cast<StateId>(cell / 2)].name + "/" +
                 model.events[static_cast<EventId>(cell % 2)].name);
  }
  CHECK(cells == std::set<std::string>{"new/pay", "new/cancel", "paid/cancel", "gone/pay"});
}

TEST_CASE("a threshold is found in a few runs, though it counts steps of many cells") {
  const auto strikes = [](const std::vector<std::string>& history) {
    const auto is_in_working = [](const std::string& step) { return step.starts_with("working/"); };
    return history.back() == "working/review" && std::ranges::count_if(history, is_in_working) > 9;
  };
  const Shrinking result = shrunk_from(
      written::ticket, "[open, start, {repeat: [open, deliver, reopen, start], times: 10}, review]", strikes);
  CHECK(result.length == 12);
  CHECK(result.runs <= 12);
}

TEST_CASE("a fault of a whole event is shown where it is nearest, and the first failure is handed back") {
  const Shrinking result = shrunk_from(
      "states: {a: {go: b}, b: {go: c}, c: {go: d}, d: {}, e: {undo: a}}", "[{repeat: [go], times: 3}, undo]",
      [](const auto& history) { return history.back().ends_with("/undo"); }, {"[{repeat: [go], times: 24}]"});
  CHECK(result.steps == "[undo]");
  CHECK(result.leaves_original);
}

TEST_CASE("another fault that an experiment meets does not take the finding's place") {
  const Shrinking result = shrunk_from(written::ticket, long_way, [](const auto& history) {
    return history.back() == "in review/start" ||
           (history.back() == "delivered/reject" && has(history, "working/reopen"));
  });
  CHECK(result.steps == "[open, start, reopen, review, deliver, reject]");
  CHECK(!result.leaves_original);
}

const std::string wallet = R"(
vars: {spent: 0}
events: {spend: {amount: 1..150}}
states: {open: {spend: {if: spent + amount <= 100, do: spent += amount}}}
)";

TEST_CASE("arguments grow where that saves steps") {
  const auto one_too_many = [](const std::vector<std::string>& history) {
    int total = 0;
    for (const std::string& step : history) total += std::stoi(step.substr(step.find(':') + 1));
    return total == 101;
  };
  CHECK(shrunk_from(wallet, "[{event: spend, args: {amount: 60}}, {event: spend, args: {amount: 41}}]",
                    one_too_many)
            .steps == "[{event: spend, args: {amount: 101}}]");
}

TEST_CASE("arguments are lowered to where the fault begins") {
  const auto from_77 = [](const std::vector<std::string>& history) {
    return std::stoi(history.back().substr(history.back().find(':') + 1)) >= 77;
  };
  CHECK(shrunk_from(wallet, "[{event: spend, args: {amount: 98}}]", from_77).steps ==
        "[{event: spend, args: {amount: 77}}]");
}

namespace {

constexpr const char* account = R"(
vars: {balance: 0}
events: {put: {amount: 1..100}, take: {amount: 1..100}}
states:
  open: &money {put: {do: balance += amount}, take: {if: amount <= balance, do: balance -= amount}, mark: marked}
  marked: *money
)";

std::string calls_with_amounts(const std::vector<std::pair<std::string, int>>& calls) {
  std::string list;
  for (const auto& [event, amount] : calls) {
    list += list.empty() ? "[" : ", ";
    list += amount == 0 ? event : "{event: " + event + ", args: {amount: " + std::to_string(amount) + "}}";
  }
  return list + "]";
}

int amount_of(const std::string& step, const std::string& event) {
  return step.find('/' + event) == std::string::npos ? 0 : std::stoi(step.substr(step.find(':') + 1));
}

}  // namespace

TEST_CASE("amounts are merged, and a state is left out that plays no part in a sum") {
  const auto takes_too_much = [](const std::vector<std::string>& history) {
    int balance = 0;
    int taken = 0;
    for (const std::string& step : history) {
      balance += amount_of(step, "put");
      if (amount_of(step, "take") > balance) return false;
      balance -= amount_of(step, "take");
      taken += amount_of(step, "take");
    }
    return taken == 151;
  };
  const std::string steps = calls_with_amounts(
      {{"put", 60}, {"take", 50}, {"mark", 0}, {"put", 60}, {"take", 50}, {"put", 60}, {"take", 51}});
  CHECK(shrunk_from(account, steps, takes_too_much).length == 4);
}

TEST_CASE("arguments that depend on each other are lowered together") {
  const auto leaves_one = [](const std::vector<std::string>& history) {
    const int put = amount_of(history.front(), "put");
    return put > 20 && amount_of(history.back(), "take") == put - 1;
  };
  CHECK(shrunk_from(account, calls_with_amounts({{"put", 99}, {"take", 98}}), leaves_one).steps ==
        calls_with_amounts({{"put", 21}, {"take", 20}}));
}

TEST_CASE("heartbeats that mostly passed the time become two, with a wait between them") {
  const auto strikes = [](const std::vector<std::string>& history) {
    int since_first_beat = -1;
    int beats = 0;
    for (const std::string& step : history) {
      const bool is_wait = step.find("wait") != std::string::npos;
      if (since_first_beat >= 0) since_first_beat += is_wait ? std::stoi(step.substr(step.find(' '))) : 10;
      if (step.ends_with("beat") && beats++ == 0) since_first_beat = 0;
      if (is_wait && beats > 1 && since_first_beat >= 200) return true;
    }
    return false;
  };
  CHECK(shrunk_from("states: {held: {beat: {restart: true}, after 200ms: free}, free: {}}",
                    "[{repeat: [beat], times: 12}, {wait: 100ms}]", strikes)
            .length <= 4);
}

TEST_CASE("steps that only passed the time become a wait") {
  const auto strikes = [](const std::vector<std::string>& history) {
    return history.back().starts_with("cancelled/wait") ||
           std::ranges::count(history, "cancelled/submit") == 12;
  };
  const Shrinking result = shrunk_from(
      "states: {draft: {submit: running}, running: {cancel: cancelled, after 100ms: done}, cancelled: {}, "
      "done: {}}",
      "[submit, cancel, {repeat: [submit], times: 12}]", strikes);
  CHECK_THAT(result.steps, Catch::Matches(R"(\[submit, cancel, \{wait: \d+ms\}\])"));
}

TEST_CASE("a race is made plain where the overlap plays no part") {
  const auto strikes = [](const std::vector<std::string>& history) {
    return history.back().starts_with("open/") && history.back().find("deliver") != std::string::npos;
  };
  CHECK(shrunk_from(written::ticket, "[review, open, {race: [deliver, start, reject], delay: 2ms}]", strikes)
            .steps == "[open, deliver]");
}

// With one job, a few failures in a row can pass for certainty, so this is a share and not a promise.
TEST_CASE("a failure that comes one time in five is nearly always shrunk, and its rate given",
          "[many-seeds]") {
  int shortest = 0;
  int told_as_rare = 0;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    std::mt19937 random(seed);
    const Shrinking result = shrunk_from(written::ticket, long_way, [&](const auto& history) {
      return history.back() == "delivered/reject" && random() % 5 == 0;
    });
    shortest += result.steps == "[open, start, review, deliver, reject]" ? 1 : 0;
    told_as_rare += result.reproduced < result.tries ? 1 : 0;
  }
  CHECK(shortest >= 90);
  CHECK(told_as_rare >= 85);
}

TEST_CASE("steps that failed only by a fluke give way to longer ones that always do") {
  bool has_fluked = false;
  const Shrinking result = shrunk_from(written::ticket, "[review, open, start]", [&](const auto& history) {
    return history.back() == "open/start" && (history.size() == 3 || !std::exchange(has_fluked, true));
  });
  CHECK(result.length == 3);
  CHECK(result.reproduced == result.tries);
}

TEST_CASE("no wait is tried for a timer that is far longer than the failure took") {
  bool has_waited = false;
  int runs = 0;
  shrunk_from("states: {held: {poke: {}, after 24h: free}, free: {}}", "[poke]", [&](const auto& history) {
    has_waited = has_waited || history.back().ends_with("h");
    return ++runs % 3 == 1;
  });
  CHECK(!has_waited);
}

TEST_CASE("a wait is made longer where the requests' own time had a part in it") {
  bool was_slow = true;
  const auto strikes = [&](const std::vector<std::string>& history) {
    if (!history.back().starts_with("cancelled/wait") || !history.back().ends_with("ms")) return false;
    return std::exchange(was_slow, false) || std::stoi(history.back().substr(history.back().find(' '))) >= 60;
  };
  const Shrinking result = shrunk_from(
      "states: {draft: {submit: running}, running: {cancel: cancelled, after 70ms: done}, cancelled: {}, "
      "done: {}}",
      "[submit, cancel, {wait: 40ms}]", strikes);
  CHECK(result.reproduced >= 2);
  CHECK(result.reproduced == result.tries);
}

TEST_CASE("a fault of three events in order is shown in the nearest states") {
  const auto strikes = [](const std::vector<std::string>& history) {
    const std::vector<std::string> needed{"/add", "/remove", "/add"};
    std::size_t met = 0;
    for (const std::string& step : history) met += met < needed.size() && step.ends_with(needed[met]) ? 1 : 0;
    return met == needed.size() && history.back().ends_with("/list");
  };
  const Shrinking result =
      shrunk_from("states: {a: {go: b}, b: {go: c}, c: {}, '*': {add: {}, remove: {}, list: {}}}",
                  "[list, add, list, go, remove, list, go, list, add, list]", strikes,
                  {"[{repeat: [go, add, list], times: 20}]"});
  CHECK(result.steps == "[add, remove, add, list]");
}

TEST_CASE("a failure that never comes back is kept as it was") {
  bool struck = false;
  const Shrinking result = shrunk_from(written::ticket, "[review, open, start]", [&](const auto& history) {
    return history.size() == 3 && !std::exchange(struck, true);
  });
  CHECK(result.steps == "[review, open, start]");
  CHECK(result.reproduced == 0);
  CHECK(result.tries >= 30);
}

}  // namespace
}  // namespace misstep
