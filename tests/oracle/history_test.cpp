#include <catch2/catch.hpp>

#include "misstep/oracle/oracle.hpp"
#include "support/models.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

constexpr const char* order_model = R"(
vars: {charged: 0}
states:
  created: {pay: {to: paid, do: charged += 100, output: receipt}, cancel: cancelled}
  paid: {refund: {to: created, do: charged -= 100}}
  cancelled: {}
)";

constexpr const char* lease_model = R"(
states:
  free: {take: held}
  held: {renew: {restart: true}, peek: {}, drop: free, after 1s: free}
)";

// One line of a history, with its times in milliseconds.
struct Line {
  int sent = 0;
  int received = 0;
  std::string event;  // none in a read
  Outcome outcome = Outcome::accepted;
  std::string shows = "{}";
  Nonce nonce = Nonce::none;
};

Line read_at(int time, std::string shows) {
  return {time, time + 1, "", Outcome::accepted, std::move(shows)};
}

class Recording {
 public:
  explicit Recording(const std::string& model, const Timing& timing = {})
      : model_(written::model(model)), oracle_(model_, timing, Instant(), Instant()) {}

  // "consistent", another verdict, or the kind of the divergence.
  std::string overlap(const std::vector<Line>& lines) {
    std::vector<Operation> operations;
    operations.reserve(lines.size());
    for (const Line& line : lines) operations.push_back(operation_of(line));
    const Verdict verdict = oracle_.judge(operations);
    if (verdict == Verdict::consistent) return "consistent";
    if (verdict != Verdict::diverged) return verdict == Verdict::unspecified ? "unspecified" : "inconclusive";
    failure = oracle_.explain(operations, true);
    return std::string(to_text(failure.signature.kind));
  }

  // The verdict on the last line. Those before it must be consistent.
  std::string play(const std::vector<Line>& lines) {
    for (const Line& line : std::span(lines).first(lines.size() - 1))
      REQUIRE(overlap({line}) == "consistent");
    return overlap({lines.back()});
  }

  void advance(Duration move, int time) { oracle_.advance_clock(move, Instant(1ms * time)); }

  Verdict pass_time(int time) { return oracle_.pass_time(Instant(1ms * time)); }

  Failure failure;

 private:
  Operation operation_of(const Line& line) const {
    Operation operation{.outcome = line.outcome,
                        .nonce = line.nonce,
                        .sent = Instant(1ms * line.sent),
                        .received = Instant(1ms * line.received)};
    if (!line.event.empty()) operation.call = written::steps(model_, line.event).front().calls.front();
    const Value shown = parse_yaml(make_source("reply", line.shows)).value();
    if (!shown["output"].is_null()) operation.reading.output = shown["output"];
    for (const StateId state : model_.states.ids()) {
      if (shown["state"] == Value(model_.states[state].name))
        operation.reading.state = shown["state"], operation.reading.states = {state};
    }
    for (const VariableId variable : model_.variables.ids()) {
      if (const Value& value = shown[model_.variables[variable].name]; !value.is_null())
        operation.reading.variables.emplace_back(variable, value);
    }
    return operation;
  }

  Model model_;
  Oracle oracle_;
};

using enum Outcome;

}  // namespace

TEST_CASE("a plain call is judged by its verdict, its output and what it shows") {
  const auto [line, verdict] = GENERATE(table<Line, std::string>({
      {{0, 1, "pay", accepted, "{state: paid, charged: '100', output: receipt}"}, "consistent"},
      {{0, 1, "refund", accepted}, "accepted-invalid"},
      {{0, 1, "pay", refused}, "refused-valid"},
      {{0, 1, "pay", accepted, "{output: sorry}"}, "wrong-output"},
      {{0, 1, "pay", accepted, "{state: created}"}, "wrong-state"},
      {{0, 1, "pay", accepted, "{charged: 200}"}, "wrong-value"},
      {{0, 1, "refund", refused, "{charged: -100}"}, "refusal-changed-state"},
  }));
  CHECK(Recording(order_model).play({line}) == verdict);
}

TEST_CASE("a divergence names the model's line") {
  Recording order(order_model);
  order.play({{0, 1, "pay"}, {2, 3, "refund", refused}});
  CHECK(order.failure.location.line == 5);
  CHECK(order.failure.expected == "accepted");
  CHECK(order.failure.actual == "refused");
}

TEST_CASE("a long value is left whole, so that it can still be masked") {
  const std::string token(5000, 't');
  Recording order(order_model);
  order.play({{0, 1, "pay", accepted, "{output: " + token + "}"}});
  CHECK_THAT(order.failure.actual, Catch::Contains(token));
}

TEST_CASE("overlapping calls may take any order, and others may not") {
  CHECK(Recording(order_model).overlap({{0, 9, "refund"}, {5, 8, "pay"}}) == "consistent");
  CHECK(Recording(order_model).overlap({{0, 4, "refund"}, {5, 8, "pay"}}) == "not-linearizable");
  CHECK(Recording(order_model).overlap({{0, 9, "pay", accepted, "{state: created}"}, {0, 9, "refund"}}) ==
        "consistent");

  Recording twice(order_model);
  CHECK(twice.overlap({{0, 9, "pay"}, {0, 9, "pay"}}) == "not-linearizable");
  REQUIRE(twice.failure.reasons.size() == 2);
  CHECK(twice.failure.reasons.front() ==
        R"(1 then 2: in paid, call 2 should give "refused", but gave "accepted")");
}

TEST_CASE("a call with no verdict lands once, at any later time, or never") {
  const Line lost{0, 1, "pay", unknown};
  CHECK(
      Recording(order_model).play({lost, read_at(10, "{state: created}"), read_at(9000, "{state: paid}")}) ==
      "consistent");
  CHECK(Recording(order_model).play({lost, {2, 3, "pay"}, {4, 5, "refund"}, read_at(6, "{state: paid}")}) ==
        "consistent");
  CHECK(Recording(order_model).play({lost, {2, 3, "refund"}, read_at(4, "{state: paid}")}) == "wrong-state");
  CHECK(Recording(order_model).play({lost, read_at(2, "{state: created, charged: 100}")}) != "consistent");
}

TEST_CASE("only calls that are still in the air count toward the bound") {
  Recording landing(order_model);
  for (int time = 0; time < 200; time += 10) {
    CHECK(landing.play({{time, time + 1, "pay", unknown}, {time + 2, time + 3, "refund"}}) == "consistent");
  }
  CHECK(Recording(order_model).play(std::vector<Line>(Oracle::most_flights + 1, {0, 1, "pay", unknown})) ==
        "inconclusive");
}

TEST_CASE("only a broken-off call may leave what `interrupted` says") {
  const std::string upload =
      "{vars: {offset: 0}, states: {open: {put: {do: offset += 9000, interrupted: {do: 'offset = any(offset, "
      "offset + 9000)'}}}}}";
  CHECK(Recording(upload).play({{0, 1, "put", broken_off},
                                read_at(2, "{offset: 17}"),
                                {4, 5, "put", accepted, "{offset: 9017}"}}) == "consistent");
  CHECK(Recording(upload).play({{0, 1, "put", broken_off}, read_at(2, "{offset: 9001}")}) == "wrong-value");
  CHECK(Recording(upload).play({{0, 1, "put", unknown}, read_at(2, "{offset: 17}")}) == "wrong-value");
}

TEST_CASE("a retry under the same nonce may be answered as the first try was") {
  const Line first{0, 1, "pay", broken_off, "{}", Nonce::fresh};
  const Line retry{9, 10, "pay", accepted, "{}", Nonce::reused};
  CHECK(Recording(order_model)
            .play({first, read_at(2, "{state: paid}"), retry, read_at(11, "{charged: 100}")}) ==
        "consistent");
  CHECK(Recording(order_model).play({first, retry, read_at(11, "{state: created}")}) == "wrong-state");
  // The first try was refused, and by the time of the retry the lease has run out.
  CHECK(Recording(lease_model)
            .play({{0, 1, "take"},
                   {2, 3, "take", broken_off, "{}", Nonce::fresh},
                   read_at(2000, "{state: free}"),
                   {2002, 2003, "take", refused, "{state: free}", Nonce::reused}}) == "consistent");
}

TEST_CASE("a timer is a window from the call that started it, plus slack") {
  const auto [time, state, verdict] =
      GENERATE(table<int, std::string, std::string>({{940, "free", "timer-early"},
                                                     {950, "free", "consistent"},
                                                     {1250, "held", "consistent"},
                                                     {1251, "held", "timer-late"}}));
  CHECK(Recording(lease_model, {.slack = 50ms})
            .play({{0, 200, "take"}, read_at(time, "{state: " + state + "}")}) == verdict);
}

TEST_CASE("staying restarts a timer only where the transition says so") {
  CHECK(Recording(lease_model).play({{0, 1, "take"}, {500, 501, "renew"}, read_at(1200, "{state: free}")}) ==
        "timer-early");
  CHECK(Recording(lease_model).play({{0, 1, "take"}, {500, 501, "peek"}, read_at(1200, "{state: held}")}) ==
        "timer-late");
  CHECK(Recording(lease_model, {.speed = 10}).play({{0, 1, "take"}, read_at(110, "{state: free}")}) ==
        "consistent");
}

TEST_CASE("a timer whose length is any() may have any of those lengths") {
  const std::string retry =
      "{vars: {pause: 0}, states: {ready: {fail: {to: resting, do: 'pause = any(2, 8)'}}, resting: {'after "
      "{{pause}}s': ready}}}";
  CHECK(Recording(retry).play({{0, 1, "fail"}, read_at(7000, "{state: resting}")}) == "consistent");
  CHECK(Recording(retry).play({{0, 1, "fail"}, read_at(8100, "{state: resting}")}) == "timer-late");
  CHECK(Recording(retry).play({{0, 1, "fail"}, read_at(1900, "{state: ready}")}) == "timer-early");
}

TEST_CASE("on a test clock, real time counts only as slack") {
  Recording lease(lease_model, {.slack = 50ms, .test_clock = true});
  CHECK(lease.play({{0, 1, "take"}, read_at(9000, "{state: held}")}) == "consistent");
  lease.advance(1001ms, 9010);
  CHECK(lease.play({read_at(9020, "{state: held}"), read_at(9100, "{state: held}")}) == "timer-late");
}

TEST_CASE("a read may lag by `settle`, and no more") {
  const Timing lagging{.settle = 300ms};
  CHECK(Recording(order_model, lagging)
            .play({{0, 1, "pay"}, read_at(2, "{state: paid}"), read_at(300, "{state: created}")}) ==
        "consistent");
  CHECK(Recording(order_model, lagging).play({{0, 1, "pay"}, read_at(302, "{state: created}")}) ==
        "wrong-state");
  CHECK(Recording(order_model, lagging).play({{0, 1, "pay"}, read_at(2, "{state: cancelled}")}) ==
        "wrong-state");
}

TEST_CASE("a timer is blamed for being late where reads lag, too") {
  Recording lease(lease_model, {.settle = 300ms});
  REQUIRE(lease.play({{0, 1, "take"}}) == "consistent");
  REQUIRE(lease.pass_time(1100) == Verdict::consistent);
  CHECK(lease.play({read_at(1101, "{state: held}"), read_at(1500, "{state: held}")}) == "timer-late");
}

TEST_CASE("a slow call is in its first state until it returns") {
  const std::string job =
      "{vars: {runs: 0}, states: {idle: {run: {to: busy, then: {do: runs += 1}}}, busy: {stop: stopped}, "
      "stopped: {}}}";
  CHECK(Recording(job).play({{0, 9, "run", accepted, "{runs: 0}"}}) == "wrong-value");
  const std::string after_being_overtaken =
      GENERATE("{state: stopped, runs: 0}", "{state: stopped, runs: 1}");
  Recording stopped(job);
  CHECK(stopped.overlap({{0, 9, "run"}, {3, 4, "stop"}}) == "consistent");
  CHECK(stopped.play({read_at(10, after_being_overtaken)}) == "consistent");
}

TEST_CASE("alternatives stay open until something tells them apart") {
  const std::string coin = "{states: {new: {toss: [heads, tails]}, heads: {win: {}}, tails: {lose: {}}}}";
  CHECK(Recording(coin).play({{0, 1, "toss"}, {2, 3, "lose"}, {4, 5, "win", refused}}) == "consistent");
  CHECK(Recording(coin).play({{0, 1, "toss"}, {2, 3, "lose"}, {4, 5, "win"}}) == "accepted-invalid");
}

TEST_CASE("nothing is judged where a call may have landed on a question") {
  CHECK(Recording("{states: {new: {toss: [heads, tails]}, heads: {win: '?'}, tails: {}}}")
            .play({{0, 1, "toss"}, {2, 3, "win"}}) == "unspecified");
}

}  // namespace misstep
