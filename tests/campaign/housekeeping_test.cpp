#include <catch2/catch.hpp>

#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

using Sentences = std::vector<std::string>;

Task<bool> cancel_when_shipped(Thing& order, const Visit& visit) {
  if (visit.event == "cancel" && order.moves("shipped", "cancelled")) co_return true;
  co_return co_await Stage::serve_order(order, visit);
}

FindingFile known_cancel() {
  return {"late-cancel.yaml",
          "",
          parse_yaml(make_source("late-cancel.yaml", "[pay, ship, cancel]")),
          FaultKind::accepted_invalid,
          "shipped",
          "cancel",
          2,
          2};
}

// An offer that runs out after an hour.
struct Offers : Stage {
  explicit Offers(const std::string& more)
      : Stage("{states: {new: {offer: open}, open: {after 1h: new}}}", observing + more) {
    rules = [this](Thing& thing, const Visit&) { return offer(thing); };
  }

  Task<bool> offer(Thing& thing) {
    if (!thing.moves("new", "open")) co_return false;
    loop.set_alarm(loop.now() + 1h, [&thing] { thing.state = "new"; });
    co_return true;
  }
};

}  // namespace

TEST_CASE("no two sequences hold one name of the pool") {
  Stage stage(config_from("model: " + std::string(order_model) + R"(
target: http://127.0.0.1:1
pool: ["1", "2", "3"]
create: POST /things/{{pooled}}/reset
events: {"*": "POST /things/{{pooled}}/{{event}}"}
cleanup: DELETE /things/{{pooled}}
read: {state: json.state}
)"));
  stage.things.resize(3, {.is_deleted = true});
  int taken_twice = 0;
  stage.front = [&](const Visit& visit) {
    if (visit.event == "reset")
      taken_twice += std::exchange(stage.things[visit.id - 1], {"new"}).is_deleted ? 0 : 1;
    return answer_if(visit.event == "reset", {});
  };
  const Result result = stage.run({.most_requests = 1000});
  CHECK(findings_of(result).empty());
  CHECK(result.sequences > 30);
  CHECK(taken_twice == 0);
}

TEST_CASE("a name of the pool rests after a reset that may still land") {
  Stage stage(config_from("model: " + std::string(order_model) + R"(
target: http://127.0.0.1:1
timeout: 1s
pool: ["1"]
create: POST /things/{{pooled}}/reset
events: {"*": "POST /things/{{pooled}}/{{event}}"}
read: {state: json.state}
)"));
  stage.things.resize(1);
  int resets = 0;
  stage.front = [&](const Visit& visit) {
    if (visit.event != "reset") return std::optional<Response>();
    const bool is_late = ++resets % 4 == 0;
    const auto reset = [&] { stage.things.front().state = "new"; };
    if (is_late) stage.loop.set_alarm(stage.loop.now() + 28ms, reset);
    if (!is_late) reset();
    return answer_if(true, {is_late ? 504 : 200});
  };
  const Result result = stage.run({.most_requests = 1000});
  CHECK(findings_of(result).empty());
  CHECK(std::ranges::none_of(result.notes,
                             [](const auto& note) { return note.find("restarted") != note.npos; }));
}

TEST_CASE("each entity's test clock is moved, wherever the request names the entity") {
  const std::string advance =
      GENERATE(as<std::string>(), "{send: POST /things/0/clock, headers: {X-Id: '{{id}}'}}",
               "[POST /things/0/first, {send: POST /things/0/clock, headers: {X-Id: '{{id}}'}}]");
  Stage stage("{entities: 2, states: {new: {pay: paid}, paid: {after 1h: new}}}",
              "clock: {advance: " + advance + "}\n");
  Sentences moved;
  stage.front = [&](const Visit& visit) {
    if (visit.event == "clock") moved.push_back(header_of(visit, "X-Id"));
    return answer_if(visit.id == 0 && !visit.event.empty(), {});
  };
  stage.play("[{wait: 1m}]");
  CHECK(moved == Sentences{"1", "2"});
}

TEST_CASE("an interrupt that is under way as the requests run out is still judged") {
  Stage stage;
  stage.network.most_delay = 1us;
  const Result result = stage.run({.most_requests = 2000});
  CHECK(std::ranges::find(result.coverage, "interrupted", &CoverageSet::name)->covered ==
        std::vector<bool>(4, true));
  CHECK(result.requests < 2050);
}

TEST_CASE("where the rate holds requests back, jobs join in one by one") {
  Stage stage(order_model, std::string(observing) + "rate: 20\njobs: 4\n");
  std::vector<std::size_t> alive;
  stage.front = [&](const Visit& /*visit*/) {
    alive.push_back(stage.things_left());
    return std::nullopt;
  };
  stage.run({.most_requests = 400});
  CHECK(std::ranges::max(alive | std::views::take(40)) == 1);
  CHECK(std::ranges::max(alive) >= 4);
}

TEST_CASE("what cannot be cleaned up is counted, and is no finding") {
  Stage stage;
  stage.front = [](const Visit& visit) {
    return answer_if(visit.method == "DELETE" && visit.id % 5 == 0, {500});
  };
  const Result result = stage.run({.most_requests = 1000});
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  CHECK(result.leftovers == stage.things.size() / 5);
}

TEST_CASE("a run stops before it fills the target with leftovers") {
  Stage stage(order_model, "rate: 100\n");
  stage.front = [](const Visit& visit) { return answer_if(visit.method == "DELETE", {403}); };
  CHECK_THAT(stage.run({.duration = 1h}).trouble, Catch::Contains("could not be cleaned up"));
  CHECK(stage.things.size() < 150);
}

TEST_CASE("a gauge is charted, and is one finding once it is over its limit") {
  const int limit = GENERATE(5, 500);
  Stage stage(order_model, fmt::format("rate: 20\ngauges: {{send: GET /things/0/gauges, read: {{files: "
                                       "json.files}}, limits: {{files: {}}}}}\n",
                                       limit));
  stage.front = [&](const Visit& visit) {
    return answer_if(visit.event == "gauges", {200, Value::Object{{"files", stage.age() / 1s}}});
  };
  const Result result = stage.run({.duration = 12s});
  CHECK(findings_of(result) == (limit == 5 ? Sentences{"over-limit []"} : Sentences{}));
  CHECK(result.samples.back().gauges.at("files") >= 10);
}

TEST_CASE("one cause is one finding, however often it is seen") {
  Stage stage;
  stage.rules = cancel_when_shipped;
  const Result result = stage.run({.most_requests = 3000});
  CHECK(findings_of(result) == Sentences{"accepted-invalid [pay, ship, cancel]"});
  CHECK(stage.things_left() == 0);
}

TEST_CASE("a known finding is counted, but does not fail the run") {
  Stage stage;
  stage.rules = cancel_when_shipped;
  const Result result = stage.run({.most_requests = 1000, .known = {known_cancel()}});
  REQUIRE(result.findings.size() == 1);
  CHECK(result.findings.front().known);
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
}

TEST_CASE("a known finding that is gone is said to be") {
  const Result result = Stage().run({.most_requests = 500, .known = {known_cancel()}});
  CHECK(result.notes == Sentences{"The known finding late-cancel.yaml no longer reproduces."});
}

TEST_CASE("a question is answered with what the system did") {
  Stage stage(
      "{states: {new: {pay: paid, cancel: cancelled}, paid: {ship: shipped, cancel: '?'}, shipped: {}, "
      "cancelled: {}}}");
  const Result result = stage.run({.most_requests = 500});
  CHECK(findings_of(result).empty());
  REQUIRE(result.questions.size() == 1);
  CHECK(result.questions.front().answers.contains("accepted, state cancelled"));
}

TEST_CASE("`skip` is never sent, raced, or left in the air to land later") {
  Stage stage(
      "{states: {new: {pay: paid, cancel: cancelled}, paid: {ship: shipped, cancel: skip}, shipped: {}, "
      "cancelled: {}}}");
  std::map<std::string, int> cancelled_in;
  stage.front = [&](const Visit& visit) {
    if (visit.event == "cancel") ++cancelled_in[stage.things[visit.id - 1].state];
    return std::nullopt;
  };
  CHECK(findings_of(stage.run({.most_requests = 2000})).empty());
  CHECK(cancelled_in["paid"] == 0);
  CHECK(cancelled_in["new"] > 0);
}

TEST_CASE("a wait that does not fit in the run is reported, and not begun") {
  Offers offers("rate: 20\n");
  const Result result = offers.run({.duration = 10s});
  REQUIRE(result.notes.size() == 1);
  CHECK_THAT(result.notes.front(), Catch::Contains("Not covered: 'after 1h'"));
  CHECK(offers.age() < 12s);
}

TEST_CASE("a plan is run once") {
  Stage stage(order_model, "");
  Sentences sent;
  stage.front = [&](const Visit& visit) {
    if (!visit.event.empty()) sent.push_back(visit.event);
    return std::nullopt;
  };
  const std::vector<Steps> plan{written::steps(*stage.config.model, "[pay, ship]"),
                                written::steps(*stage.config.model, "[cancel]")};
  CHECK(stage.run({.plan = plan}).sequences == 2);
  CHECK_THAT(sent, Catch::UnorderedEquals(Sentences{"pay", "ship", "cancel"}));
}

TEST_CASE("a thousand sequences sleep side by side") {
  Offers offers("jobs: 64\n");
  const std::vector<Steps> plan(1000, written::steps(*offers.config.model, "[offer, {wait: 1h}, offer]"));
  const Result result = offers.run({.plan = plan});
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  CHECK(result.sequences == 1000);
  CHECK(offers.age() < 90min);
}

}  // namespace misstep::simulation
