#include <catch2/catch.hpp>

#include "loaded.hpp"
#include "misstep/config/state_names.hpp"

namespace misstep::testing {

using Catch::Contains;

TEST_CASE_METHOD(ConfigFolder, "each mistake is named with its likely fix") {
  const auto [text, says] = GENERATE(table<std::string, std::string>({
      {"clenup: DELETE /x", "did you mean 'cleanup'?"},
      {"timeout: 5", "add a unit"},
      {"timeout: 0", "timeout of zero"},
      {"model: nowhere.yaml", "config.yaml:2:8: error: there is no file"},
      {"target: localhost:80", "write http://HOST:PORT"},
      {"target: tcp://localhost", "has no port"},
      {"target: http://localhost/?a=1", "query"},
      {"target: '{{env.MISSTEP_UNSET}}'", "MISSTEP_UNSET is not set"},
      {"events: {pay: POST /pay}", "no request for refund"},
      {"events: {'*': POST /a, refnd: POST /b}", "did you mean 'refund'?"},
      {"events: {'*': /pay}", "write it like GET /pay"},
      {"events: {'*': POST pay}", "a path starts with /"},
      {"events: {'*': []}", "needs a request"},
      {"events: {'*': 'POST /{{order}}'}", "unknown name 'order'"},
      {"events: {'*': 'POST /{{amount}}'}", "'pay' has no argument 'amount'"},
      {"events: {'*': 'POST http://{{id}}/'}", "can name a host"},
      {"events: {'*': {send: POST /, json: 1, body: a}}", "already has 'json'"},
      {"events: {'*': {send: POST /, replies: 2}}", "not a socket"},
      {"events: {'*': {send: POST /, hex: 0g}}", "hexadecimal"},
      {"events: {'*': {send: 'POST /{{tag}}', keep: {tag: body}}}", "'tag' has not been kept"},
      {"setup: POST /{{id}}", "it is kept under 'create'"},
      {"teardown: POST /{{id}}", "'id' has not been kept"},
      {"cleanup: POST /{{event}}", "only an event's request has it"},
      {"cleanup: POST /{{pooled}}", "needs a 'pool'"},
      {"cleanup: POST /{{env}}", "write env.NAME"},
      {"cleanup: {command: ls -l}", "a command is a list"},
      {"cleanup: {send: GET /, race: false}", "only an event has it"},
      {"setup: {send: GET /, keep: {paid: body}}", "already uses the name"},
      {"setup: {send: GET /, keep: {status: body}}", "cannot be kept as"},
      {"observe: GET /{{id}}", "reads nothing"},
      {"observe: {send: GET /, read: {output: body}}", "only an event has an output"},
      {"read: {payd: json.paid}", "did you mean 'paid'?"},
      {"read: {paid: body}", "int() and text() convert"},
      {"read: {state: '{{json.state}}'}", "leave out {{ and }}"},
      {"names: {OPEN: [don]}", "did you mean 'done'?"},
      {"headers: {'a b': c}", "name of a header"},
      {"pool: [a, a]", "in the pool twice"},
      {"scope: conection", "did you mean 'connection'?"},
      {"frame: {regex: '('}", "not a valid regular expression"},
      {"mix: {races: 0}", "did you mean 'race'?"},
      {"jobs: 0", "from 1 to"},
      {"gauges: {send: GET /, read: {rss: json.rss}, limits: {rs: 1}}", "did you mean 'rss'?"},
      {"create: null\nobserve: null\nevents: {'*': POST /}", "all sequences would act on the same thing"},
      {on_a_socket + "events: {'*': \"GO\\n\"}", "add 'accepted' or 'refused'"},
      {on_a_socket + "events: {'*': \"GO\\n\"}\naccepted: status == 200", "has no 'status'"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(load(text), Contains(says));
}

TEST_CASE_METHOD(ConfigFolder, "the model's mistakes and the config's come together") {
  write("model.yaml", "states: {a: {go: bb}, b: {}}\n");
  CHECK_THROWS_WITH(load("jobs: many\nsetle: 1s"), Contains("model.yaml:1:") && Contains("config.yaml:2:") &&
                                                       Contains("config.yaml:3:") && !Contains("paid"));
}

TEST_CASE_METHOD(ConfigFolder, "a path is relative to the file that holds it, and circles end") {
  load("");
  const Config config =
      load_config(write("deep/er.yaml", "extends: ../base.yaml\ntls: {ca: ca.pem}"), {}, diagnostics);
  CHECK(config.model->states.size() == 2);
  CHECK_THAT(config.endpoint.tls.ca, Catch::EndsWith("/deep/ca.pem"));
  CHECK_THROWS_WITH(load_config(write("loop.yaml", "extends: ./loop.yaml"), {}, diagnostics),
                    Contains("circle"));
  CHECK(is_config_file(config.path));
  CHECK_FALSE(is_config_file(config.model->location.file->path));
}

TEST_CASE_METHOD(ConfigFolder, "only a distant target has a rate limit by default") {
  const auto [target, rate] = GENERATE(table<std::string, double>({{"http://localhost:1", 0},
                                                                   {"http://[::1]:1", 0},
                                                                   {"exec:./driver", 0},
                                                                   {"https://staging.example", 50},
                                                                   {"http://127.0.0.1.example", 50}}));
  CHECK(load("", {.target = target}).rate == rate);
  CHECK(load("rate: 7", {.target = target}).rate == 7);
}

TEST_CASE_METHOD(ConfigFolder, "an unset variable stops only a command that sends") {
  CHECK_THAT(remarks("target: '{{env.MISSTEP_UNSET}}'", {.offline = true}),
             Contains("warning") && !Contains("error"));
  CHECK(remarks("target: '{{env.MISSTEP_UNSET}}'", {.target = "http://localhost"}).empty());
  CHECK(load("target: \"http://localhost:{{env.MISSTEP_UNSET != null ? env.MISSTEP_UNSET : 81}}\"")
            .endpoint.port == 81);
}

TEST_CASE_METHOD(ConfigFolder, "the top level's read serves events that have none") {
  const Config config =
      load("read: {state: json.state}\nevents: {pay: {send: POST /, read: {}}, '*': POST /}");
  CHECK(config.events[*find_event(*config.model, "pay")].requests[0].reads.empty());
  CHECK(config.events[*find_event(*config.model, "refund")].requests[0].reads.size() == 1);
  CHECK(config.create[0].reads.empty());
  CHECK(config.read_count == 2);
}

TEST_CASE_METHOD(ConfigFolder, "warnings point at what would go untested") {
  CHECK(remarks("").empty());
  CHECK_THAT(remarks("observe: null"), Contains("nothing reads the variable 'paid'"));
  CHECK_THAT(remarks("refused: status == 429"), Contains("'busy: false'"));
  CHECK(remarks("refused: status == 429\nbusy: false").empty());
  CHECK_THAT(
      remarks("login: POST /in\nevents: {'*': POST /, pay: {send: POST /, headers: {Authorization: null}}}"),
      Contains("'expired: false'"));
  CHECK_THAT(remarks(on_a_socket + "accepted: true\nevents: {'*': PING}"), Contains("no line break"));
  write("model.yaml", "vars: {paid: 0}\nstates: {a: {go: {output: gone}}}\n");
  CHECK_THAT(remarks(""), Contains("nothing reads the output of 'go'"));
}

TEST_CASE_METHOD(ConfigFolder, "a read that is not judged gets a warning") {
  CHECK_THAT(remarks("create: {send: POST /, keep: {id: json.id}, read: {state: json.state}}"),
             Contains("config.yaml:2:") && Contains("'read' has no effect"));
  CHECK_THAT(remarks("events:\n  '*':\n  - {send: GET /, read: {state: json.state}}\n  - POST /"),
             Contains("config.yaml:4:") && Contains("only when its request is refused"));
  CHECK(
      remarks("read: {state: json.state}\nevents: {'*': [GET /, {send: GET /, read: {}}, POST /]}").empty());
}

TEST_CASE_METHOD(ConfigFolder, "a model for learning has no states") {
  const Config config =
      load("model: {events: {pay: {}}}\nobserve: null\nread: {state: json.state}\nnames: {404: gone}");
  CHECK(config.events.size() == 1);
}

TEST_CASE_METHOD(ConfigFolder, "states are found by the system's words") {
  using States = std::vector<StateId>;
  const Config plain = load("read: {state: json.state}");
  CHECK(plain.names->states_of("NEW_ORDER") == States{StateId{0}});
  CHECK(plain.names->states_of("lost").empty());
  CHECK(state_looks(plain)[StateId{0}] != state_looks(plain)[StateId{1}]);

  const Config named = load("read: {state: status}\nnames: {200: [new order, done], 404: done}");
  CHECK(named.names->states_of(200) == States{StateId{0}, StateId{1}});
  CHECK(named.names->states_of(Value::List{200, 404}) == States{StateId{1}});
  CHECK(state_looks(named)[StateId{0}] == state_looks(named)[StateId{1}]);
  CHECK(state_looks(load(""))[StateId{1}] == 0);
}

TEST_CASE("--mix changes the weights that it names") {
  const Mix mix = with_weights({.valid = 3}, "race=0, wait=2.5");
  CHECK((mix.valid == 3 && mix.race == 0 && mix.wait == 2.5));
  CHECK_THROWS_WITH(with_weights({}, "rase=0"), Contains("did you mean 'race'?"));
  CHECK_THROWS_WITH(with_weights({}, "race=-1"), Contains("0 or more"));
  CHECK_THROWS_WITH(with_weights({}, "race"), Contains("0 or more"));
}

}  // namespace misstep::testing
