#include <catch2/catch.hpp>

#include "support/stage.hpp"

// What is the config's or the model's doing, as against a finding.
namespace misstep::simulation {

TEST_CASE("an error is no finding where a rival may have led the call onto a question") {
  Stage stage("{states: {new: {pay: paid}, paid: {ship: '?'}}}");
  stage.front = [](const Visit& visit) { return answer_if(visit.event == "ship", {500}); };
  CHECK(stage.play("[{race: [pay, ship]}]").ending == Trace::Ending::unclear);
  CHECK(stage.play("[ship]").ending == Trace::Ending::failed);
}

TEST_CASE("a read that fails on an untouched entity too is a mistake in the config") {
  Stage stage;
  stage.front = [](const Visit& visit) { return answer_if(visit.method == "GET", {500}); };
  CHECK_THROWS_WITH(stage.play("[pay]"), Catch::Contains("does not accept 'observe'"));
  CHECK(stage.things_left() == 0);
}

TEST_CASE("a read that fails only after a step is a finding, even at the first try") {
  Stage stage;
  stage.front = [&](const Visit& visit) {
    return answer_if(visit.method == "GET" && stage.things[visit.id - 1].state == "paid", {500});
  };
  CHECK(stage.play("[pay]").failure.value().actual == "the read-back failed with an error: status 500");
}

TEST_CASE("a `create` that is never accepted names the rule that says so") {
  CHECK_THROWS_WITH(Stage(order_model, "accepted: status == 200\n").play("[pay]"),
                    Catch::Contains("'status == 200' does not hold"));
}

TEST_CASE("a restart may log in again") {
  Stage stage(order_model, "login: POST /things/0/login\nrestart: POST /things/0/restart\n");
  int logins = 0;
  stage.front = [&](const Visit& visit) {
    logins += visit.event == "login" ? 1 : 0;
    return answer_if(!visit.event.empty() && visit.id == 0,
                     {visit.event == "restart" && logins == 1 ? 401 : 200});
  };
  stage.loop.set_alarm(stage.loop.now() + 10s, [&] { stage.executor.give_up(); });
  CHECK(stage.play("[{event: pay, interrupt: restart}]").ending == Trace::Ending::passed);
  CHECK(logins == 2);
}

TEST_CASE("the token of a login that the config misreads is not shown") {
  Stage stage(order_model, "login: {send: POST /things/0/login, keep: {token: json.token}}\n");
  stage.front = [](const Visit&) { return Response{302, Value::Object{{"token", "sesame-1234"}}}; };
  CHECK_THROWS_WITH(stage.play("[pay]"), Catch::Contains("302") && !Catch::Contains("sesame"));
}

}  // namespace misstep::simulation
