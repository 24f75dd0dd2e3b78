#include <catch2/catch.hpp>

#include "scripted.hpp"

// Tokens, ETags and cookies that the target may have replaced.
namespace misstep::simulation {
namespace {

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

TEST_CASE("an id is still used after an interrupt, once the event has been seen to repeat it") {
  Scripted stage(one_event, creating + "events: {go: {send: 'POST /things/{{id}}/go', keep: {id: json.id}}}");
  stage.script = [](const Visit& visit) {
    return answer_if(visit.event == "go", {200, Value::Object{{"id", visit.id}}});
  };
  CHECK(stage.play("[{event: go, interrupt: abandoned}, go]").ending == Ending::inconclusive);
  CHECK(stage.play("[go, {event: go, interrupt: abandoned}, go]").ending == Ending::passed);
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

}  // namespace misstep::simulation
