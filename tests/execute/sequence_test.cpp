#include <catch2/catch.hpp>

#include "support/stage.hpp"

namespace misstep::simulation {
namespace {

using Ending = Trace::Ending;
using Words = std::vector<std::string>;

// A stage whose config gives its own `events`, and that lists the events which reach it.
struct Scripted : Stage {
  Scripted(const std::string& model, const std::string& rest)
      : Stage(config_from("model: " + model + "\ntarget: http://127.0.0.1:1\ntimeout: 1s\n" + rest)) {
    rules = [](Thing&, const Visit&) -> Task<bool> { co_return true; };
    front = [this](const Visit& visit) {
      if (!visit.event.empty()) sent.push_back(visit.event);
      return script(visit);
    };
  }

  Words sent;
  std::function<std::optional<Response>(const Visit&)> script = [](const Visit&) { return std::nullopt; };
};

const std::string creating = "create: {send: POST /things, keep: {id: json.id}}\n";
const std::string keyed =
    creating + "events: {go: {send: 'POST /things/{{id}}/go', headers: {Key: '{{nonce}}'}}}\n";
constexpr const char* one_event = "{states: {open: {go: {}}}}";

// Each `renew` gives a new token, and `use` works only with the latest.
struct Tokens : Scripted {
  Tokens()
      : Scripted("{states: {open: {renew: {}, use: {}}}}", creating + R"(events:
  renew: {send: "POST /things/{{id}}/renew", keep: {token: json.count}}
  use: {send: "POST /things/{{id}}/use", json: {token: "{{token}}"}})") {
    rules = [](Thing& thing, const Visit& visit) -> Task<bool> {
      co_return visit.event == "renew" ? ++thing.count > 0 : visit.arguments["token"] == Value(thing.count);
    };
  }
};

}  // namespace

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

TEST_CASE("a token that may have been renewed unseen is not used") {
  CHECK(Tokens().play("[renew, use, renew, use]").ending == Ending::passed);
  CHECK(Tokens().play("[renew, {event: renew, interrupt: abandoned}, use]").ending == Ending::inconclusive);
  CHECK(Tokens().play("[renew, {race: [renew, renew]}, use]").ending == Ending::inconclusive);
  CHECK(Tokens().play("[renew, {race: [renew, use], delay: 1ms}]").ending == Ending::passed);
}

TEST_CASE("an event that fetches its own token can be sent again after an interrupt") {
  Scripted stage(one_event, creating + R"(events:
  go:
    - {send: "POST /things/{{id}}/form", keep: {token: json.count}}
    - {send: "POST /things/{{id}}/go", json: {token: "{{token}}"}})");
  stage.rules = [](Thing& thing, const Visit&) -> Task<bool> { co_return ++thing.count > 0; };
  CHECK(stage.play("[go, {event: go, interrupt: abandoned}, go]").ending == Ending::passed);
}

TEST_CASE("a correct refusal of an old ETag is no finding, wherever the ETag is kept") {
  const std::string edit = "send: 'POST /things/{{id}}/edit', json: {tag: '{{tag}}'}";
  const std::string fetch =
      "{send: 'GET /things/{{id}}', keep: {tag: json.count}, read: {state: json.state}}";
  const std::string binding = GENERATE_COPY("events: {edit: {keep: {tag: json.count}, " + edit + "}}",
                                            "events: {edit: {" + edit + "}}\nobserve: " + fetch,
                                            "events: {edit: [" + fetch + ", {" + edit + "}]}");
  const auto play = [&](const std::string& steps, bool refuses_all = false) {
    Scripted stage("{states: {open: {edit: {}}}}",
                   "create: {send: POST /things, keep: {id: json.id, tag: json.zero}}\n" + binding);
    stage.script = [&](const Visit& visit) {
      if (visit.id == 0) stage.things.push_back({"open"});
      return answer_if(visit.id == 0, {201, Value::Object{{"id", 1}, {"zero", 0}}});
    };
    stage.rules = [&](Thing& thing, const Visit& visit) -> Task<bool> {
      co_await stage.loop.sleep_for(40ms);
      if (refuses_all || visit.arguments["tag"] != Value(thing.count)) co_return false;
      co_return ++thing.count > 0;
    };
    return stage.play(steps).ending;
  };
  CAPTURE(binding);
  CHECK(play("[edit, edit]") == Ending::passed);
  CHECK(play("[{event: edit, interrupt: abandoned}, edit]") != Ending::failed);
  CHECK(play("[{race: [edit, edit]}]") != Ending::failed);
  CHECK(play("[edit]", true) == Ending::failed);
  CHECK(play("[{race: [edit, edit]}]", true) == Ending::failed);
}

TEST_CASE("a timer may replace an ETag between its fetching and its use") {
  const bool has_timer = GENERATE(true, false);
  Scripted stage(fmt::format("{{states: {{a: {{edit: {{}}{}}}, b: {{edit: {{}}}}}}}}",
                             has_timer ? ", within 5s: b" : ""),
                 creating + R"(events:
  edit: [{send: "GET /things/{{id}}", keep: {tag: json.count}}, {send: "POST /things/{{id}}/edit", json: "{{tag}}"}])");
  stage.script = [](const Visit& visit) { return answer_if(visit.event == "edit", {412}); };
  CHECK(stage.play("[edit]").ending == (has_timer ? Ending::inconclusive : Ending::failed));
}

TEST_CASE("a refusal is judged where nothing changed near the fetching of its ETag") {
  Scripted stage("{states: {a: {after 200ms: b}, b: {edit: {}}}}", creating + R"(settle: 20ms
observe: {send: "GET /things/{{id}}", keep: {tag: json.count}, read: {state: json.state}}
events: {edit: {send: "POST /things/{{id}}/edit", json: "{{tag}}"}})");
  stage.loop.set_alarm(stage.loop.now() + 200ms, [&] { stage.things.front().state = "b"; });
  stage.script = [](const Visit& visit) { return answer_if(visit.event == "edit", {412}); };
  CHECK(stage.play("[{wait: 1s}, edit]").ending == Ending::failed);
}

TEST_CASE("a version that may lag is read again before it is sent") {
  Scripted stage("{states: {open: {edit: {}}}}", R"(settle: 200ms
create: {send: POST /things, keep: {id: json.id, tag: "0"}}
observe: {send: "GET /things/{{id}}", keep: {tag: json.count}, read: {state: json.state}}
events: {edit: {send: "POST /things/{{id}}/edit", json: "{{tag}}"}})");
  const std::int64_t most_edits = GENERATE(9, 2);
  std::int64_t edits = 0;
  stage.rules = [&](Thing& thing, const Visit& visit) -> Task<bool> {
    if (visit.arguments != Value(edits) || edits == most_edits) co_return false;
    stage.loop.set_alarm(stage.loop.now() + 150ms, [&thing, shown = ++edits] { thing.count = shown; });
    co_return true;
  };
  CHECK(stage.play("[edit, edit, edit]").ending == (most_edits == 2 ? Ending::failed : Ending::passed));
  CHECK(edits == std::min<std::int64_t>(3, most_edits));
}

TEST_CASE("a part of an entity, and a link to it, may be gone once its life has ended") {
  Scripted stage("{vars: {count: 0}, states: {new: {pay: paid}, paid: {drop: gone}, gone: {}}}",
                 creating + R"(
events: {"*": "POST /things/{{id}}/{{event}}"}
observe:
  - {send: "GET /things/{{id}}", keep: {link: json.link}, read: {state: json.state}}
  - {send: "GET /things/{{id}}/invoice", read: {count: json.count}})");
  const std::string lost_in = GENERATE("gone", "paid");
  std::string state = "new";
  stage.script = [&](const Visit& visit) -> std::optional<Response> {
    if (visit.method == "POST")
      state = visit.event == "pay" ? "paid" : visit.event == "drop" ? "gone" : state;
    if (visit.event == "invoice")
      return answer_if(state == lost_in, {404}).value_or(Response{200, Value::Object{{"count", 0}}});
    if (visit.method == "GET")
      return Response{200, Value::Object{{"state", state}, {"link", state == "gone" ? Value() : "/x"}}};
    return std::nullopt;
  };
  CHECK(stage.play("[{wait: 1ms}, pay, drop]").ending ==
        (lost_in == "gone" ? Ending::passed : Ending::failed));
}

TEST_CASE("each call of a race sends what it has kept itself") {
  Scripted stage(one_event, creating + R"(events:
  go: [{send: "POST /things/{{id}}/intend", keep: {intent: json.count}}, {send: "POST /things/{{id}}/go", json: "{{intent}}"}])");
  std::set<std::string> confirmed;
  stage.rules = [&](Thing& thing, const Visit& visit) -> Task<bool> {
    if (visit.event == "go") confirmed.insert(to_text(visit.arguments));
    co_return ++thing.count > 0;
  };
  CHECK(stage.play("[{race: [go, go]}]").ending == Ending::passed);
  CHECK(confirmed == std::set<std::string>{"1", "2"});
}

TEST_CASE("a session may be revoked where its refresh token was raced") {
  Scripted stage("{states: {open: {refresh: {}}, revoked: {}}}", std::string(observing) + R"(
create: {send: POST /things, keep: {id: json.id, refresh_token: "0"}}
events: {refresh: {send: "POST /things/{{id}}/refresh", json: "{{refresh_token}}", keep: {refresh_token: json.count}, read: {}}})");
  stage.rules = [](Thing& thing, const Visit& visit) -> Task<bool> {
    if (visit.arguments == Value(thing.count)) co_return ++thing.count > 0;
    thing.state = "revoked";
    co_return false;
  };
  CHECK(stage.play("[refresh, {race: [refresh, refresh]}]").ending == Ending::passed);
  CHECK(stage.things.front().state == "revoked");
}

TEST_CASE("a one-time token is taken from a refusal too, and that of `setup` serves every entity") {
  const std::string trading = R"(headers: {Proof: "{{csrf}}"}, keep: {csrf: header.Proof})";
  Scripted stage("{entities: 2, states: {open: {go: done}, done: {}}}", creating + R"(
setup: {send: GET /things/0/session, keep: {csrf: header.Proof}}
teardown: {send: POST /things/0/leave, )" + trading + R"(}
events: {go: {send: "POST /things/{{id}}/go", )" + trading + "}}");
  const int turning_away = GENERATE(403, 400);
  int latest = 0;
  Words turned_away;
  stage.script = [&](const Visit& visit) -> std::optional<Response> {
    if (visit.event.empty()) return std::nullopt;
    if (visit.event != "session" && header_of(visit, "Proof") != std::to_string(latest)) {
      turned_away.push_back(visit.event);
      return Response{turning_away};
    }
    const bool works = visit.event != "go" || stage.things.at(visit.id - 1).moves("open", "done");
    return Response{works ? 200 : 409, {}, {{"Proof", std::to_string(++latest)}}};
  };
  CHECK(stage.play("[go, go, {event: go, entity: 2}]").ending == Ending::passed);
  CHECK(turned_away.empty());
  CHECK(stage.play("[{event: go, interrupt: abandoned}, {event: go, entity: 2}]").ending ==
        Ending::inconclusive);
  CHECK(stage.play("[{race: [go, {event: go, entity: 2}]}]").ending == Ending::passed);
  CHECK(stage.play("[go, {race: [go, {event: go, entity: 2}], delay: 2ms}]").ending == Ending::passed);
}

TEST_CASE("a complaint in a token's place is not kept") {
  Scripted stage("{states: {open: {go: {}}}, events: [go, rotate]}", R"(
create: {send: POST /things, keep: {id: json.id, token: "'0123456789abcdef'"}}
events:
  go: {send: "POST /things/{{id}}/go", headers: {Proof: "{{token}}"}}
  rotate: {send: "POST /things/{{id}}/rotate", headers: {Proof: "{{token}}"}, keep: {token: json.token}}
)");
  const auto [complaint, ending] = GENERATE(table<Value, Ending>({{"locked", Ending::inconclusive},
                                                                  {"is not available", Ending::passed},
                                                                  {Value::List{"no"}, Ending::passed}}));
  const Response refusal{409, Value::Object{{"token", complaint}}};
  stage.script = [&](const Visit& visit) {
    if (visit.event == "rotate") return answer_if(true, refusal);
    return answer_if(visit.event == "go", {header_of(visit, "Proof") == "0123456789abcdef" ? 200 : 403});
  };
  CHECK(stage.play("[rotate, go]").ending == ending);
}

TEST_CASE("the token that `create` gives in exchange for that of `setup` is the entity's own") {
  Scripted stage("{entities: 2, states: {open: {go: {}}}}", R"(
setup: {send: GET /things/0/session, keep: {token: "'of-the-session'"}}
create: {send: POST /things, headers: {Proof: "{{token}}"}, keep: {id: json.id, token: json.id}}
events: {go: {send: "POST /things/{{id}}/go", headers: {Proof: "{{token}}"}}}
)");
  stage.script = [&](const Visit& visit) {
    if (visit.event.empty()) return answer_if(header_of(visit, "Proof") != "of-the-session", {403});
    const bool is_known = visit.event == "session" || header_of(visit, "Proof") == std::to_string(visit.id);
    return answer_if(true, {is_known ? 200 : 403});
  };
  CHECK(stage.play("[go, {event: go, entity: 2}]").ending == Ending::passed);
}

TEST_CASE("a 403 is not judged where a renewed cookie may have been missed") {
  const auto ending = [](const std::string& steps, std::size_t first_refused, int status,
                         bool sets_cookies = true) {
    Scripted stage(one_event, creating + "events: {go: 'POST /things/{{id}}/go'}");
    stage.script = [&](const Visit& visit) {
      const Headers headers = sets_cookies ? Headers{{"Set-Cookie", "session=new"}} : Headers();
      return answer_if(visit.event == "go", {stage.sent.size() < first_refused ? 200 : status, {}, headers});
    };
    return stage.play(steps).ending;
  };
  const std::string interrupted = "[go, {event: go, interrupt: abandoned}, go]";
  CHECK(ending(interrupted, 3, 403) == Ending::inconclusive);
  CHECK(ending("[{race: [go, go]}]", 2, 403) == Ending::passed);
  CHECK(ending("[{race: [go, go]}, go]", 3, 403) == Ending::inconclusive);
  CHECK(ending(interrupted, 3, 409) == Ending::failed);
  CHECK(ending(interrupted, 3, 403, false) == Ending::failed);
  CHECK(ending("[go, go]", 2, 403) == Ending::failed);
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

TEST_CASE("an id is still used after an interrupt, once the event has been seen to repeat it") {
  Scripted stage(one_event, creating + "events: {go: {send: 'POST /things/{{id}}/go', keep: {id: json.id}}}");
  stage.script = [](const Visit& visit) {
    return answer_if(visit.event == "go", {200, Value::Object{{"id", visit.id}}});
  };
  CHECK(stage.play("[{event: go, interrupt: abandoned}, go]").ending == Ending::inconclusive);
  CHECK(stage.play("[go, {event: go, interrupt: abandoned}, go]").ending == Ending::passed);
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

TEST_CASE("what the first request of a list keeps is in doubt after a race, until it is fetched again") {
  Scripted stage("{states: {open: {rotate: {}, use: {}}}}", creating + R"(events:
  rotate: [{send: "POST /things/{{id}}/rotate", keep: {key: json.count}}, {send: "POST /things/{{id}}/try", json: "{{key}}"}]
  use: {send: "POST /things/{{id}}/use", json: "{{key}}"})");
  CHECK(stage.play("[{race: [rotate, rotate]}, use]").ending == Ending::inconclusive);
  CHECK(stage.play("[{race: [rotate, rotate]}, rotate]").ending == Ending::passed);
}

TEST_CASE("the ledger learns what a list keeps before its next request leaves") {
  struct Counter : Ledger {
    void record(const Belongings& /*belongings*/) override { ++records; }
    void release(const Belongings& /*belongings*/, bool /*cleaned*/) override {}
    int records = 0;
  } ledger;
  Scripted stage(one_event, creating + R"(events:
  go: [{send: "POST /things/{{id}}/begin", keep: {part: json.count}}, "POST /things/{{id}}/go"])");
  stage.executor.set_ledger(&ledger);
  std::map<std::string, int> records_at;
  stage.script = [&](const Visit& visit) {
    records_at[visit.event] = ledger.records;
    return std::nullopt;
  };
  stage.play("[go]");
  CHECK(records_at["go"] == records_at["begin"] + 1);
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

TEST_CASE("a new login excuses an old form token, and does not pass to another actor") {
  const std::string go = GENERATE(
      R"([{send: "GET /things/{{id}}", keep: {form: json.count}}, {send: "POST /things/{{id}}/go", json: "{{form}}"}])",
      R"({send: "POST /things/{{id}}/go", via: guest})");
  Scripted stage(one_event, creating + "login: POST /things\nevents: {go: " + go + "}");
  stage.script = [&](const Visit& visit) {
    return answer_if(visit.event == "go", {stage.sent.size() == 1 ? 401 : 403});
  };
  CHECK(stage.play("[go]").ending == Ending::inconclusive);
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
