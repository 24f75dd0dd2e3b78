#include <catch2/catch.hpp>

#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

std::string notes_of(const Result& result) {
  return joined(result.notes, "\n");
}

}  // namespace

TEST_CASE("a run that can no longer make entities is no pass") {
  Stage stage(order_model, "rate: 50\n");
  const int status = GENERATE(401, 429, 500);
  const Duration works_for = GENERATE(5s, 45s);
  stage.front = [&](const Visit& visit) {
    const bool is_struck = status == 429 ? visit.method != "DELETE" : visit.id == 0;
    return answer_if(is_struck && stage.age() > works_for, {status});
  };
  const Result result = stage.run({.duration = 60s});
  CAPTURE(status, works_for.count(), result.trouble, result.notes);
  CHECK(result.inconclusive > 0);
  if (works_for == 5s) {
    CHECK(conclusion_of(result) == Conclusion::too_little_judged);
    CHECK_THAT(result.trouble, Catch::Contains("for more than half of the run no step could be judged"));
  } else {
    CHECK(conclusion_of(result) == Conclusion::nothing_found);
    CHECK_THAT(notes_of(result), Catch::Contains(std::to_string(status)));
  }
}

TEST_CASE("a cell that can never be judged is named, and fails a plan") {
  Stage stage(order_model, "rate: 50\nlogin: POST /things/0/login\n");
  stage.front = [&](const Visit& visit) {
    if (visit.event == "login") return answer_if(true, {});
    return answer_if(visit.event == "ship" && stage.things[visit.id - 1].state == "paid", {401});
  };
  SECTION("fuzzing") {
    CHECK_THAT(notes_of(stage.run({.duration = 20s})), Catch::Contains("Not judged: 'ship' in 'paid'") &&
                                                           Catch::Contains("does not accept the login"));
  }
  SECTION("a plan") {
    const std::vector<Steps> plan{written::steps(*stage.config.model, "[pay, ship]"),
                                  written::steps(*stage.config.model, "[cancel]")};
    CHECK_THAT(stage.run({.plan = plan}).trouble, Catch::StartsWith("1 of the plan's tests"));
  }
}

TEST_CASE("an event that always lacks a value is named") {
  Stage stage(config_from("model: " + std::string(order_model) + R"(
target: http://127.0.0.1:1
create: {send: POST /things, keep: {id: json.id}}
events:
  cancel: {send: "POST /things/{{id}}/cancel", keep: {label: json.state}, weight: 0}
  ship: POST /things/{{id}}/ship/{{label}}
  "*": POST /things/{{id}}/{{event}}
)"));
  CHECK_THAT(notes_of(stage.run({.most_requests = 200})),
             Catch::Contains("Never sent: 'ship'") && Catch::Contains("{{label}} is null"));
}

TEST_CASE("a cleanup that never finds anything is said to, and stops a long run") {
  Stage stage(order_model, "rate: 1000\n");
  stage.front = [](const Visit& visit) { return answer_if(visit.method == "DELETE", {404}); };
  SECTION("short") {
    CHECK_THAT(notes_of(stage.run({.most_requests = 300})),
               Catch::Contains("'cleanup' has never been accepted"));
  }
  SECTION("long") {
    CHECK_THAT(stage.run({.duration = 1h}).trouble, Catch::Contains("'cleanup' has never been accepted"));
    CHECK(stage.things.size() < 200);
  }
}

TEST_CASE("a cleanup that finds nothing is right where the events have removed each entity") {
  Stage stage("{states: {new: {cancel: cancelled}, cancelled: {}}}", "rate: 1000\n");
  stage.front = [&](const Visit& visit) {
    return answer_if(visit.method == "DELETE" && stage.things[visit.id - 1].state == "cancelled", {404});
  };
  const Result result = stage.run({.duration = 30s});
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  CHECK(result.notes.empty());
}

TEST_CASE("a quota that is waited out is no reason to fail the run") {
  Stage stage(order_model, "rate: 200\n");
  std::map<std::int64_t, int> used;
  stage.front = [&](const Visit& /*visit*/) {
    const std::string seconds_left = std::to_string(20 - stage.age() / 1s % 20);
    return answer_if(++used[stage.age() / 20s] > 300, {429, {}, {{"Retry-After", seconds_left}}});
  };
  const Result result = stage.run({.duration = 79s});
  CAPTURE(result.trouble);
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
}

}  // namespace misstep::simulation
