#include <catch2/catch.hpp>

#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

using Lines = std::vector<std::string>;

const std::string paced = observing + std::string("rate: 50\n");

}  // namespace

TEST_CASE("an outage is listed and waited out") {
  Stage stage(order_model, paced);
  const auto is_down = [&] { return stage.age() > 5s && stage.age() < 11s; };
  const int status = GENERATE(-1, 0, 503);  // no connection, a dropped one, a gateway's excuse
  if (status < 0) stage.network.is_listening = [&] { return !is_down(); };
  if (status >= 0) stage.front = [&](const Visit&) { return answer_if(is_down(), {status}); };
  const Result result = stage.run({.duration = 20s});
  CAPTURE(status, findings_of(result), result.trouble);
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  REQUIRE(result.outages.size() == 1);
  CHECK(in_seconds(result.outages.front().at) == Approx(5).margin(0.5));
  CHECK(in_seconds(result.outages.front().length) == Approx(6).margin(1));
  CHECK(stage.things_left() == 0);
}

TEST_CASE("a target that forgets all in an outage gives no finding") {
  Stage stage(order_model, paced);
  std::size_t forgotten = 0;
  stage.network.is_listening = [&] {
    if (stage.age() < 4s) forgotten = stage.things.size();
    return stage.age() < 3s || stage.age() > 4s;
  };
  stage.front = [&](const Visit& visit) {
    return answer_if(stage.age() > 4s && visit.id != 0 && visit.id <= forgotten, {404});
  };
  CHECK(findings_of(stage.run({.duration = 10s})).empty());
}

TEST_CASE("too little is judged where the target is down at first, or for most of the run") {
  Stage stage(order_model, paced);
  const Duration up_for = GENERATE(0s, 4s);
  stage.network.is_listening = [&] { return stage.age() < up_for; };
  const Result result = stage.run({.duration = 30s});
  CHECK(conclusion_of(result) == Conclusion::too_little_judged);
  CHECK_THAT(result.trouble, Catch::Contains(up_for == 0s ? "connection refused" : "more than half"));
  CHECK(stage.age() < (up_for == 0s ? 13s : 35s));
}

TEST_CASE("replies that are lost at random are no finding") {
  Stage stage;
  std::mt19937 random(1);
  stage.front = [&](const Visit&) { return answer_if(random() % 6 == 0, {0}); };
  const Result result = stage.run({.most_requests = 3000});
  CHECK(findings_of(result).empty());
  CHECK(result.lost_replies > 100);
}

TEST_CASE("a step that always loses its reply, or stays busy, is a finding") {
  const auto [status, kind] =
      GENERATE(table<int, std::string>({{0, "no-reply"}, {423, "stuck"}, {500, "error"}}));
  Stage stage(order_model, observing + std::string("busy: status == 423\n"));
  stage.front = [&, given = status](const Visit& visit) {
    return answer_if(visit.event == "pay" && stage.things[visit.id - 1].state == "shipped", {given});
  };
  CHECK(findings_of(stage.run({.duration = 60s, .most_requests = 3000, .most_findings = 1})) ==
        Lines{kind + " [pay, ship, pay]"});
}

TEST_CASE("a first step that always loses its reply is no outage, though nothing else is being sent") {
  Stage stage(config_from("model: " + std::string(order_model) + R"(
target: http://127.0.0.1:1
events: {"*": "POST /things/{{serial}}/{{event}}"}
jobs: 1
)"));
  stage.front = [](const Visit& visit) { return Response{visit.event == "ship" ? 0 : 200}; };
  const std::vector<Steps> plan{written::steps(*stage.config.model, "[ship]"),
                                written::steps(*stage.config.model, "[pay]")};
  const Result result = stage.run({.duration = 60s, .plan = plan});
  CHECK(findings_of(result) == Lines{"no-reply [ship]"});
  CHECK(result.outages.empty());
}

TEST_CASE("the step that kills the target is picked out from those in flight") {
  Stage stage(order_model, paced);
  Duration back_at{};
  stage.network.is_listening = [&] { return stage.age() >= back_at; };
  stage.front = [&](const Visit& visit) {
    if (stage.age() >= back_at && visit.event == "cancel" && stage.things[visit.id - 1].state == "shipped")
      back_at = stage.age() + 2s;
    return answer_if(stage.age() < back_at, {0});
  };
  CHECK(findings_of(stage.run({.duration = 5min, .most_findings = 1})) ==
        Lines{"no-reply [pay, ship, cancel]"});
}

TEST_CASE("requests are spaced by `rate`") {
  Stage stage(order_model, paced);
  std::map<std::int64_t, int> in_second;
  stage.front = [&](const Visit&) { return ++in_second[stage.age() / 1s], std::nullopt; };
  CHECK(stage.run({.duration = 10s}).requests > 450);
  for (const auto& [second, requests] : in_second)
    CHECK(requests <= 53);  // the calls of a race leave together
}

TEST_CASE("after a 429 nobody sends until Retry-After has passed") {
  Stage stage(order_model, paced);
  const std::string retry_after = GENERATE("2", "Fri, 01 Jan 2027 00:00:01 GMT");
  int turned_away = 0;
  stage.front = [&](const Visit&) {
    const bool is_limited = stage.age() > 3s && stage.age() < 5s;
    turned_away += is_limited ? 1 : 0;
    return answer_if(is_limited,
                     {429, {}, {{"Retry-After", retry_after}, {"Date", "Thu, 31 Dec 2026 23:59:59 GMT"}}});
  };
  const Result result = stage.run({.duration = 10s});
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  CHECK((turned_away >= 1 && turned_away <= 4));
  CHECK(result.requests > 300);
}

TEST_CASE("one login serves all sequences until it expires, and its token is never shown") {
  Stage stage(
      order_model,
      paced +
          "login: {send: POST /things/0/login, keep: {token: json.token}}\nheaders: {X-Pass: '{{token}}'}\n");
  int logins = 0;
  stage.front = [&](const Visit& visit) -> std::optional<Response> {
    const std::string token = "sesame-" + std::to_string(stage.age() / 3s);
    if (visit.event == "login") return ++logins, Response{200, Value::Object{{"token", token}}};
    if (header_of(visit, "X-Pass") != token) return Response{401};
    return answer_if(visit.event == "ship" && stage.things[visit.id - 1].state == "cancelled",
                     {200, Value::Object{{"state", token}}});
  };
  const Result result = stage.run({.duration = 13s});
  CHECK(logins == 5);
  REQUIRE(findings_of(result) == Lines{"accepted-invalid [cancel, ship]"});
  CHECK_THAT(finding_yaml(result.findings.front(), "config.yaml", "finding.yaml"),
             Catch::Contains("X-Pass") && !Catch::Contains("sesame"));
}

}  // namespace misstep::simulation
