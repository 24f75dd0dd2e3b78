#include <cstdlib>
#include <regex>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "loaded.hpp"
#include "misstep/config/secrets.hpp"
#include "misstep/core/text.hpp"

namespace misstep::testing {
namespace {

// The variables that scripts would ask for, with their values.
std::string moved_out_of(const Config& config) {
  std::vector<std::string> all;
  all.reserve(config.hidden_credentials.size());
  for (const HiddenCredential& hidden : config.hidden_credentials)
    all.push_back(hidden.variable.substr(7) + "=" + to_text(config.environment[hidden.variable]));
  return joined(all, " ");
}

// All that the request sends.
std::string sent_by(const Config& config, const RequestSpec& spec) {
  const Refund refund(config, "kept");
  const Request request = render(spec, refund.context);
  std::string all = request.url + " " + request.body + joined(request.command, " ");
  for (const auto& [name, value] : request.headers) all.append("\n").append(name).append(": ").append(value);
  return all;
}

// What a script would spell out of it.
std::string literals_of(const RequestSpec& spec) {
  std::string all;
  for (const Template::Part& part : spec.send.parts) all += part.literal;
  for (const JsonTemplate::Part& part : spec.json.value_or(JsonTemplate()).parts) all += part.literal;
  return all;
}

}  // namespace

TEST_CASE_METHOD(ConfigFolder, "fields that are named like credentials are masked in any format") {
  const auto [text, shown] = GENERATE(table<std::string, std::string>({
      {R"({"access_token": "abc\"def", "id": "o-1"})", R"({"access_token": "***", "id": "o-1"})"},
      {R"({"user":{"pin":4815,"clientSecret":"abcd"}})", R"({"user":{"pin":***,"clientSecret":"***"}})"},
      {R"({"token":{"id":"t-12","value":"abcd"},"next":"page"})",
       R"({"token":{"id":"t-12","value":"***"},"next":"page"})"},
      {R"({"log":"{\"password\":\"abcd\"}"})", R"({"log":"{\"password\":\"***\"}"})"},
      {R"({"refresh_token":"cut sho)", R"({"refresh_token":"***)"},
      {"/a?api_key=abcd&user%5Bpin%5D=ab%20cd&page=1234", "/a?api_key=***&user%5Bpin%5D=***&page=1234"},
      {"<a><wsse:Password>abcd</wsse:Password></a>", "<a><wsse:Password>***</wsse:Password></a>"},
      {R"(<Password Type="Text">abcd</Password>)", R"(<Password Type="Text">***</Password>)"},
      {"<password><![CDATA[abcd]]></password>", "<password><![CDATA[***]]></password>"},
      {R"({"name":"API_TOKEN", "value":"abcd"})", R"({"name":"API_TOKEN", "value":"***"})"},
      {"<td>DB_PASSWORD</td> <td>abcd</td>", "<td>DB_PASSWORD</td> <td>***</td>"},
      {R"([password] => abcd, :token=>"efgh")", R"([password] => ***, :token=>"***")"},
      {"with Bearer 0123456789abcdef.x", "with Bearer ***"},
      {"200\nX-Refresh-Token: abcd\nETag: abcd", "200\nX-Refresh-Token: ***\nETag: abcd"},
      {"postgres://ann:sesame@db:5432/x", "postgres://ann:***@db:5432/x"},
  }));
  CHECK(Secrets(load("")).mask(text) == shown);
}

TEST_CASE_METHOD(ConfigFolder, "what only resembles a credential stays readable") {
  const std::string text = GENERATE(
      as<std::string>(), R"({"token_type":"access","secret_id":"s-123","max_tokens":4096,"key":"abcd"})",
      R"({"next_page_token":"abcd","shipping":"fast","bypass":"none yet","authorization":"approved"})",
      R"({"password":null,"has_password":true,"token":7,"pin":"done","secret":"plain"})",
      "\nIdempotency-Key: n0123456789abcdef", "bad token: too old", "http://localhost:8080/a@b");
  CHECK(Secrets(load("")).mask(text) == text);
}

TEST_CASE_METHOD(ConfigFolder, "the start of a token is masked where the rest is cut off") {
  const Config config = load("");
  Secrets secrets(config);
  secrets.add("tok1234567890abcdefghijk");
  CHECK(secrets.mask("bad 'tok1234567890abcd...', not tok1234567890abcdX or tok123") ==
        "bad '***...', not tok1234567890abcdX or tok123");
}

TEST_CASE_METHOD(ConfigFolder, "a malformed text does not hide the field after it") {
  const Config config = load("secrets: cvv");
  rc::prop("whatever comes first", [&] {
    const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
        "token", "cvv", "\"", "\\", ":", "=", "{", "[", "]", "}", "<", ">", "://", "@", "%5B", " ", "\n"));
    const Secrets secrets(config);
    secrets.study({}, {.body = joined(pieces, "")});
    secrets.mask(joined(pieces, ""));
    RC_ASSERT(secrets.mask(joined(pieces, "") + " &password=sesame").find("sesame") == std::string::npos);
  });
}

TEST_CASE_METHOD(ConfigFolder, "a bare word under 'secrets' names fields") {
  const Config config = load("secrets: [card_number, cvv]\nsetup: POST /?cvv=123");
  CHECK(Secrets(config).mask(R"({"cardNumber":4111,"cvv":"12"} ?cvv=321&n=123)") ==
        R"({"cardNumber":***,"cvv":"***"} ?cvv=***&n=123)");
  CHECK(moved_out_of(config) == "CVV=123");
}

TEST_CASE_METHOD(ConfigFolder, "echoes of a credential are masked, and plain words are not") {
  const Config config = load(
      "create: {send: POST /, json: {password: test}, keep: {id: json.id, access_token: json.a, b: "
      "json.secret}}");
  const Reply reply{.headers = {{"X-Refresh-Token", "refresh-123"}},
                    .body = R"({"id":"o-1234","a":"kept-1","secret":"kept-2","password":["required"]})"};
  Secrets secrets(config);
  secrets.learn({}, ReplyScope(config.create[0], {.config = &config}, reply));
  CHECK(secrets.mask("kept-1 kept-2 refresh-123") == "*** *** refresh-123");
  secrets.study({}, reply);
  CHECK(secrets.mask("refresh-123 o-1234 required test password=test") ==
        "*** o-1234 required test password=***");
}

TEST_CASE_METHOD(ConfigFolder,
                 "a credential that is spelled out moves to the environment, and is still sent") {
  const auto [login, moved, sent] = GENERATE(table<std::string, std::string, std::string>({
      {"'POST /in?api_key=a%2Fb1&v=2'", "API_KEY=a/b1", "/in?api_key=a%2Fb1&v=2 "},
      {"{send: POST /, json: {user: tester, pin: 48151623, a: [{pwd: 'x\"y'}]}}", "PIN=48151623 PWD=x\"y",
       R"({"user":"tester","pin":48151623,"a":[{"pwd":"x\"y"}]})"},
      {"{send: POST /, body: 'password=p%40ss&u={{unique}}&code=4711'}", "PASSWORD=p%40ss CODE=4711",
       "password=p%40ss&u=u1&code=4711"},
      {"{send: POST /, form: {grant_type: password, p: 0123456789abcdef}}", "P=0123456789abcdef",
       "grant_type=password&p=0123456789abcdef"},
      {"{send: POST /, json: {password: \"{{base64('abc')}}\"}}", "PASSWORD=YWJj", R"({"password":"YWJj"})"},
      {"{send: POST /, json: {passwort: Hunter-2x, passwordhash: Zzq-77ab, token_type: access}}",
       "PASSWORT=Hunter-2x PASSWORDHASH=Zzq-77ab", R"({"passwort":"Hunter-2x","passwordhash":"Zzq-77ab",)"},
      {"{send: POST /, json: {secret: \"v1:{{base64('abc')}}:{{1 + 1}}!\", n: 1}}", "SECRET=v1:YWJj:2!",
       R"({"secret":"v1:YWJj:2!","n":1})"},
      {"{send: POST /, body: sesame}", "PASSWORD=sesame", " sesame"},
      {"{send: POST /, headers: {X-Shop-Access-Token: abcd, Idempotency-Key: abcd1}}",
       "X_SHOP_ACCESS_TOKEN=abcd", "X-Shop-Access-Token: abcd\n"},
      {"{command: [curl, -u, 'bob:abcd1']}", "PASSWORD=abcd1", "curl -u bob:abcd1"},
      {"{command: [/bin/mysql, -pabcd1]}", "PASSWORD=abcd1", "/bin/mysql -pabcd1"},
      {"{command: [sign-in, --password, abcd, --token=efgh]}", "PASSWORD=abcd TOKEN=efgh",
       "sign-in --password abcd --token=efgh"},
  }));
  const Config config = load("login: " + login);
  CHECK(moved_out_of(config) == moved);
  CHECK_THAT(sent_by(config, config.login[0]), Catch::Contains(sent));
}

TEST_CASE_METHOD(ConfigFolder, "hiding a credential changes no byte of a request") {
  const std::string secret =
      GENERATE(as<std::string>(), "orgs/acme-prod-2024", "Plain-secret-1", "a+b=c:d@e,f1", "lower%2fcase-1",
               "UPPER%2FCASE-1", "back\\\\slash-1", "two\\r\\nlines-1");
  const auto [target, request] = GENERATE(table<std::string, std::string>({
      {"", R"("POST /@/o?a=@&b={{unique}}@")"},
      {"", R"("POST /?NAME=@&b={{'x/'}}@")"},
      {"", R"({send: POST /, form: {NAME: "@", b: "x@{{unique}}"}})"},
      {"", R"({send: POST /, json: {NAME: "@{{'\"'}}", "@": ["x@{{unique}}", 1.0]}})"},
      {"", R"({send: POST /, body: "NAME=@&b=@"})"},
      {"", R"({send: POST /, headers: {X-NAME: "@", X-B: "x @"}})"},
      {"", R"({command: [run, --NAME, "@", "x@"]})"},
      {on_a_socket + "accepted: true\nevents: {'*': \"GO\\n\"}\n", R"("SET NAME=@ @\r\n")"},
  }));
  if (secret.starts_with("two") &&
      (request.starts_with("\"POST") || request.find("headers") != std::string::npos))
    return;
  const auto sent_under = [&, target = target, request = request](const std::string& name) {
    const std::string login = R"(login: {command: [in, --NAME, "@"]})";
    std::string text = target + (name == "password" ? login : "") + "\nsetup: " + request;
    for (std::size_t place = 0; (place = text.find('@', place)) != std::string::npos; place += secret.size())
      text.replace(place, 1, secret);
    const Config config = load(std::regex_replace(text, std::regex("NAME"), name));
    CHECK(config.hidden_credentials.empty() == (name != "password"));
    return std::regex_replace(sent_by(config, config.setup[0]), std::regex(name), "NAME");
  };
  CAPTURE(secret, request);
  CHECK(sent_under("password") == sent_under("colour"));
}

TEST_CASE_METHOD(ConfigFolder, "a credential that no variable could send as it is written gets a warning") {
  CHECK_THAT(remarks("setup: POST /?api_key=ab/cd{{'+1'}}"),
             Catch::Contains("scripts will hold the value of 'api_key'") && !Catch::Contains("ab/cd"));
}

TEST_CASE_METHOD(ConfigFolder, "states and ids stay readable under the name of a credential") {
  const Config config = load("names: {Settled-1: done}\ncreate: {send: POST /, keep: {id: json.token}}");
  const Reply reply{.body = R"({"token":"ord_12345","auth":{"phase":"NEW_ORDER","next":"SETTLED_1"}})"};
  Secrets secrets(config);
  secrets.learn({}, ReplyScope(config.create[0], {.config = &config}, reply));
  secrets.study({}, reply);
  CHECK(secrets.mask(reply.body) == reply.body);
  CHECK(secrets.mask(R"({"token":"other_123"})") == R"({"token":"***"})");
}

TEST_CASE_METHOD(ConfigFolder, "an id is a secret only where more than its field or a login's UUID says so") {
  const Config config = load("create: {send: POST /, keep: {id: json.a, order: json.token, jwt: json.b}}");
  const std::string tenant = "123e4567-e89b-12d3-a456-426614174000";
  const Reply reply{.body = R"({"token":"ord_12345","b":"named-secret-1"})"};
  Secrets secrets(config);
  secrets.add(Value::List{tenant, "login-token-1"});
  secrets.learn({}, ReplyScope(config.create[0], {.config = &config}, reply));
  CHECK_FALSE(secrets.is_secret_even_as_an_id("/" + tenant + "/ord_12345"));
  CHECK(secrets.is_secret_even_as_an_id("/7?t=login-token-1"));
  CHECK(secrets.is_secret_even_as_an_id("named-secret-1"));
}

TEST_CASE_METHOD(ConfigFolder, "the end of a command's errors is shown, masked before it is cut") {
  const Config config = load("login: {send: POST /, json: {password: Sesame-0123456789}}");
  const std::string errors = std::string(9000, '.') + "Sesame-0123456789" + std::string(1985, '.') + "end";
  CHECK_THAT(
      Secrets(config).show(Reply{.fate = Fate::answered, .status = 1, .headers = {{"stderr", errors}}}),
      Catch::EndsWith("end") && Catch::Contains("***") && !Catch::Contains("789"));
}

TEST_CASE_METHOD(ConfigFolder, "the password that a socket signs in with is a secret") {
  const auto [line, moved] = GENERATE(table<std::string, std::string>({
      {"AUTH sesame", "PASSWORD=sesame"},
      {"HELLO 3 AUTH ann sesame", "PASSWORD=sesame"},
      {"a1 LOGIN ann sesame", "PASSWORD=sesame"},
      {R"(USER ann\r\nPASS open sesame)", "PASSWORD=open sesame"},
      {R"(*2\r\n$4\r\nAUTH\r\n$6\r\nsesame)", "PASSWORD=sesame"},
      {"c2VzYW1l", "PASSWORD=c2VzYW1l"},
      {"AUTH LOGIN", ""},
      {"SELECT 1234", ""},
      {"CAPABILITIES", ""},
  }));
  const Config config = load(on_a_socket + "accepted: true\nevents: {'*': \"AUTH sesame\\n\"}\nconnect: \"" +
                             line + "\\r\\n\"");
  CHECK(moved_out_of(config) == moved);
  CHECK(literals_of(Refund(config, 1).spec) == (moved == "PASSWORD=sesame" ? "AUTH \n" : "AUTH sesame\n"));
}

TEST_CASE_METHOD(ConfigFolder, "the passwords that a model tries are not secrets") {
  const std::string lock_out =
      "events:\n"
      "  pay: {send: POST /, json: {password: Wr0ng-one}}\n"
      "  refund: {send: 'POST /?api_key=key-0123', json: {password: R1ght-one, pin: '{{amount * 1000}}'}}\n";
  const Config own = load(lock_out + "create: {send: POST /, json: {password: R1ght-one}, keep: {id: body}}");
  CHECK(moved_out_of(own) == "API_KEY=key-0123");
  CHECK_THAT(Secrets(own).show(Refund(own, 1).request()),
             Catch::Contains("api_key=***") && Catch::EndsWith(R"({"password":"R1ght-one","pin":5000})"));

  const Config real = load(lock_out + "login: {send: POST /, json: {password: R1ght-one}}");
  CHECK_THAT(literals_of(Refund(real, 1).spec), !Catch::Contains("R1ght-one"));
  CHECK(moved_out_of(load(lock_out + "secrets: password")) ==
        "API_KEY=key-0123 PASSWORD=R1ght-one PASSWORD_2=Wr0ng-one");
  CHECK(moved_out_of(load("events: {'*': {send: POST /, json: {password: R1ght-one}}}")) ==
        "PASSWORD=R1ght-one");
}

TEST_CASE_METHOD(ConfigFolder, "shared credentials go only to the target's origin") {
  setenv("MISSTEP_TEST_PORT", "8080", 1);
  const auto [request, headers] = GENERATE(table<std::string, std::string>({
      {"POST /a", "Authorization X-Shop-Token X-Own Accept"},
      {"POST http://127.0.0.1:8080/a", "Authorization X-Shop-Token X-Own Accept"},
      {"'POST http://127.0.0.1:{{env.MISSTEP_TEST_PORT}}/{{ticket}}'",
       "Authorization X-Shop-Token X-Own Accept"},
      {"POST http://127.0.0.1:8081/a", "Accept"},
      {"POST https://127.0.0.1:8080/a", "Accept"},
      {"{send: 'POST http://localhost:8080', headers: {Authorization: mine}}", "Accept Authorization"},
  }));
  const Config config = load(
      "target: http://ann:sesame@127.0.0.1:8080\nlogin: {send: POST /in, keep: {ticket: body}}\n"
      "headers: {X-Shop-Token: abcd, X-Own: '{{ticket}}', Accept: text/plain}\nsetup: " +
      request);
  std::vector<std::string> names;
  for (const auto& header : config.setup[0].headers) names.push_back(header.first);
  CHECK(joined(names, " ") == headers);
}

TEST_CASE("an error quotes its line of the config without the credentials in it") {
  const std::string line =
      GENERATE(as<std::string>(), "login: {send: POST /in, json: {user: ann, password: hunter2x}, oops: 1}",
               "login: {send: POST /in, json: {user: ann, \"password\": \"hunter2x b\"}, oops: 1}",
               "login: {send: POST /ann, json: {password: body-hunter2x}, oops: 1}",
               "login: {send: POST /ann, json: {pwd: \"p{/\\\"hunter2x\"}, oops: 1}",
               "login: {send: POST /ann, json: {pass: Ab&hunter2x}, oops: 1}",
               "login: {send: 'POST /in?user=ann&api_key=hunter2x', oops: 1}",
               "login: {send: POST /ann, headers: {Authorization: Bearer hunter2x}, oops: 1}",
               "login: {send: 'POST http://ann:hunter2x@127.0.0.1:8080/', oops: 1}",
               "login: {send: POST /ann, keep: {token: json.ann}, json: {pin: hunter2x}, oops: [}");
  CAPTURE(line);
  CHECK_THAT(ConfigFolder().remarks(line + "\n"),
             Catch::Contains("oops: ") && Catch::Contains("ann") && Catch::Contains("********") &&
                 !Catch::Contains("hunter2x") && !Catch::Contains("token: *"));
}

}  // namespace misstep::testing
