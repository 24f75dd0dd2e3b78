#include <catch2/catch.hpp>

#include "scripted.hpp"

namespace misstep::simulation {

TEST_CASE("a nonce is fresh for each step, and the same when that step is sent again") {
  Scripted stage(one_event, keyed);
  Words keys;
  stage.script = [&](const Visit& visit) {
    if (visit.event == "go") keys.push_back(header_of(visit, "Key"));
    return answer_if(visit.event == "go" && keys.size() == 1, {429});
  };
  CHECK(stage.play("[go, {event: go, interrupt: abandoned}, go, go]").ending == Ending::passed);
  REQUIRE(keys.size() == 5);
  CHECK(keys == Words{keys[0], keys[0], keys[2], keys[2], keys[4]});
  CHECK(std::set(keys.begin(), keys.end()).size() == 3);
}

TEST_CASE("each turn of a loop and each call of a race has a nonce of its own") {
  Scripted stage(one_event, keyed);
  std::set<std::string> keys;
  stage.script = [&](const Visit& visit) {
    if (visit.event == "go") keys.insert(header_of(visit, "Key"));
    return std::nullopt;
  };
  CHECK(stage.play("[{repeat: [go], times: 3}, {race: [go, go]}]").ending == Ending::passed);
  CHECK(keys.size() == 5);
}

TEST_CASE("a retry may be turned away while the first try with its nonce is still at work") {
  Scripted stage("{states: {new: {go: done}, done: {}}}", keyed + observing);
  std::set<std::string> keys;
  stage.rules = [&](Thing& thing, const Visit& visit) -> Task<bool> {
    if (!keys.insert(header_of(visit, "Key")).second) co_return false;
    co_await stage.loop.sleep_for(500ms);
    co_return thing.moves("new", "done");
  };
  CHECK(stage.play("[{event: go, interrupt: abandoned}, go, {wait: 1s}]").ending == Ending::passed);
}

TEST_CASE("a call whose reply is lost is never sent again") {
  Scripted stage(one_event, creating + "events: {go: 'POST /things/{{id}}/go'}");
  const int status = GENERATE(0, 504);
  stage.script = [&](const Visit& visit) { return answer_if(visit.event == "go", {status}); };
  const Trace trace = stage.play("[go]");
  CHECK(stage.sent == Words{"go"});
  CHECK(!trace.failure);
  CHECK(trace.suspicion);
}

TEST_CASE("`until` repeats a request, for no longer than the timeout") {
  Scripted stage(one_event,
                 creating + "events: {go: {send: 'POST /things/{{id}}/go', until: json.count == 3}}");
  stage.rules = [](Thing& thing, const Visit&) -> Task<bool> { co_return ++thing.count > 0; };
  CHECK(stage.play("[go]").ending == Ending::passed);
  CHECK(stage.sent.size() == 3);
  const Trace never = stage.play("[go, go]");
  REQUIRE(never.suspicion);
  CHECK(never.suspicion->failure.signature.kind == FaultKind::stuck);
  CHECK(stage.age() < 2s);
}

TEST_CASE("of a list of requests, the first refusal is judged, and only the last is broken off") {
  Scripted stage(one_event,
                 creating + "events: {go: ['POST /things/{{id}}/first', 'POST /things/{{id}}/second']}");
  CHECK(stage.play("[{event: go, interrupt: half-sent}, go]").ending == Ending::passed);
  CHECK(std::exchange(stage.sent, {}) == Words{"first", "first", "second"});
  stage.script = [](const Visit& visit) { return answer_if(visit.event == "first", {409}); };
  CHECK(stage.play("[go]").failure.value().signature.kind == FaultKind::refused_valid);
  CHECK(stage.sent == Words{"first"});
}

TEST_CASE("the loser of a race may find the entity locked") {
  Scripted stage(one_event, keyed);
  stage.script = [&](const Visit& visit) {
    return answer_if(visit.event == "go" && stage.sent.size() > 1, {423});
  };
  CHECK(stage.play("[{race: [go, go]}]").ending == Ending::passed);
  CHECK(stage.play("[go]").ending == Ending::failed);
}

TEST_CASE("while an event polls for the end of its work, a rival may be refused") {
  const auto ending = [](const std::string& more) {
    Scripted stage("{states: {open: {go: {}}}}", creating + "events: {go: ['POST /things/{{id}}/go', " +
                                                     "{send: 'GET /things/{{id}}/job'" + more + "}]}");
    stage.script = [posts = 0](const Visit& visit) mutable {
      return answer_if(!visit.event.empty(), {visit.event == "go" && ++posts > 1 ? 409 : 200});
    };
    return stage.play("[{race: [go, go]}]").ending;
  };
  CHECK(ending(", until: status == 200") == Ending::passed);
  CHECK(ending("") == Ending::failed);
}

TEST_CASE("the status in an error's body is no state") {
  const auto ending = [](const Value& shown) {
    Scripted stage("{states: {open: {}, done: {go: {}}}}",
                   creating + "events: {go: 'POST /things/{{id}}/go'}\nread: {state: json.status}");
    stage.script = [&](const Visit& visit) {
      return answer_if(visit.event == "go", {409, Value::Object{{"status", shown}}});
    };
    return stage.play("[go]").ending;
  };
  CHECK(ending(409) == Ending::passed);
  CHECK(ending("Error") == Ending::passed);
  CHECK(ending("limbo") == Ending::failed);
}

TEST_CASE("an entity may be gone only where it has been deleted") {
  const auto ending = [](const std::string& method) {
    Scripted stage("{states: {open: {go: done}, done: {}}}",
                   creating + "events: {go: '" + method + " /things/{{id}}/go'}\n" + observing);
    bool is_gone = false;
    stage.script = [&](const Visit& visit) {
      is_gone = is_gone || visit.event == "go";
      return answer_if(is_gone, {visit.event == "go" ? 204 : 404});
    };
    return stage.play("[{wait: 0s}, go]").ending;
  };
  CHECK(ending("DELETE") == Ending::passed);
  CHECK(ending("POST") == Ending::failed);
}

TEST_CASE("a 503 for the loser of a race is not suspected of being a lost reply") {
  Scripted stage(one_event, keyed);
  stage.script = [&](const Visit& visit) {
    return answer_if(visit.event == "go" && stage.sent.size() > 1, {503});
  };
  CHECK(!stage.play("[{race: [go, go]}]").suspicion);
  CHECK(stage.play("[go]").suspicion);
}

TEST_CASE("a 204 shows no state, and a decimal text is a number") {
  Scripted stage("{vars: {count: 1}, states: {open: {go: {}}}}", keyed + "read: {count: json.count}");
  const auto [status, count, ending] = GENERATE(table<int, Value, Ending>({{204, Value(), Ending::passed},
                                                                           {200, Value(), Ending::failed},
                                                                           {200, "1.00", Ending::passed},
                                                                           {200, "10E-1", Ending::passed},
                                                                           {200, "1.01", Ending::failed}}));
  stage.script = [&, status = status, count = count](const Visit& visit) {
    return answer_if(visit.event == "go" && stage.sent.size() > 1, {status, Value::Object{{"count", count}}});
  };
  stage.rules = [](Thing& thing, const Visit&) -> Task<bool> { co_return ++thing.count > 0; };
  CHECK(stage.play("[go, go]").ending == ending);
}

TEST_CASE("a lagging read may not know a new entity yet") {
  Scripted stage("{states: {open: {go: {}}, deleted: {}}}", keyed + R"(settle: 100ms
observe: {send: "GET /things/{{id}}", read: {state: "status == 404 ? 'deleted' : json.state"}})");
  const Duration lag = GENERATE(80ms, 500ms);
  stage.script = [&](const Visit& visit) {
    return answer_if(visit.method == "GET" && stage.age() < lag, {404});
  };
  CHECK(stage.play("[go]").ending == (lag < 100ms ? Ending::passed : Ending::failed));
}

TEST_CASE("a raced call that holds a lock is let go, so that its rival can have its turn") {
  Scripted stage(one_event, creating + R"(busy: status == 423
events: {go: ["POST /things/{{id}}/lock", "POST /things/{{id}}/go"]})");
  bool is_locked = false;
  stage.script = [&](const Visit& visit) {
    if (visit.event == "go") is_locked = false;
    return answer_if(visit.event == "lock" && std::exchange(is_locked, true), {423});
  };
  CHECK(stage.play("[{race: [go, go]}]").ending == Ending::passed);
  CHECK(std::ranges::count(stage.sent, "go") == 2);
}

TEST_CASE("a list that loses a reply may leave what an interrupt may") {
  Scripted stage("{states: {new: {buy: {to: sold, interrupted: reserved}}, reserved: {}, sold: {}}}",
                 creating + observing +
                     R"(events: {buy: ["POST /things/{{id}}/reserve", "POST /things/{{id}}/confirm"]})");
  const std::string lost = GENERATE("reserve", "confirm");
  stage.script = [&](const Visit& visit) {
    if (visit.event == "reserve") stage.things.front().state = "reserved";
    return answer_if(visit.event == lost, {503});
  };
  CHECK(stage.play("[buy]").ending == (lost == "confirm" ? Ending::passed : Ending::inconclusive));
}

TEST_CASE("a lagging read may show a pooled entity as it was before its reset") {
  Scripted stage("{states: {new: {go: {}}, used: {}}}", R"(pool: ["1"]
settle: 300ms
create: POST /things/{{pooled}}/reset
events: {go: "POST /things/{{pooled}}/go"}
observe: {send: "GET /things/{{pooled}}", read: {state: json.state}})");
  stage.things.push_back({"used"});
  const Duration lag = GENERATE(250ms, 900ms);
  stage.loop.set_alarm(stage.loop.now() + lag, [&] { stage.things.front().state = "new"; });
  CHECK(stage.play("[go]").ending == (lag < 300ms ? Ending::passed : Ending::failed));
}

TEST_CASE("a call is not sent where waiting for its turn could land it on `skip`") {
  Scripted stage("{states: {new: {go: {}, after 1800ms: done}, done: {go: skip}}}",
                 creating + "rate: 0.5\nevents: {go: 'POST /things/{{id}}/go'}");
  CHECK(stage.play("[go]").ending == Ending::inconclusive);
  CHECK(stage.sent.empty());
}

TEST_CASE("a read that has never given a value is a mistake in the config, and the entity is still removed") {
  Stage stage(order_model, "read: {state: json.status}\n");
  CHECK_THROWS_WITH(stage.play("[pay]"), Catch::Contains("'json.status' finds nothing"));
  CHECK(stage.things_left() == 0);
}

TEST_CASE("a value that goes missing later is a finding") {
  Stage stage;
  stage.front = [](const Visit& visit) { return answer_if(visit.event == "ship", {200}); };
  CHECK(stage.play("[pay, ship]").failure.value().signature.kind == FaultKind::wrong_state);
}

TEST_CASE("a login whose own connection is told to log in gives up") {
  // Every reply says that the login has expired.
  struct Expiring final : Driver {
    void send(const Request&, Completion done) override { done({.body = "EXPIRED"}); }
    bool is_open(const Channel&) override { return false; }
  } driver;
  const Config config = config_from("model: " + std::string(one_event) + R"(
target: tcp://127.0.0.1:1
frame: line
connect: HELLO
login: LOGIN
expired: body == 'EXPIRED'
accepted: body == 'OK'
events: {go: GO})");
  SimulatedLoop loop;
  Executor executor(loop, config, {&driver, nullptr});
  FixedSteps none({});
  CHECK_THAT(loop.run(executor.run(none)).trouble, Catch::Contains("logging in failed"));
}

}  // namespace misstep::simulation
