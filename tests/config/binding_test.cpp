#include <catch2/catch.hpp>

#include "loaded.hpp"

namespace misstep::testing {
namespace {

std::string refund_is(const std::string& request) {
  return "events:\n  pay: {command: ['true']}\n  refund: " + request + "\n";
}

}  // namespace

TEST_CASE_METHOD(ConfigFolder, "a placeholder in a URL stays one piece of text") {
  const Config config = load(refund_is("'POST /é x/{{id}}?note={{note}}&n={{paid + amount}}'"));
  CHECK(Refund(config, "a/../b?c#{{event}}", "").request().url ==
        "http://127.0.0.1:8080/api/%C3%A9%20x/a%2F..%2Fb%3Fc%23%7B%7Bevent%7D%7D?note=&n=5");
  CHECK_THROWS_AS(Refund(config, GENERATE(Value(), Value(""), Value("."), Value(".."))).request(),
                  Unsendable);
}

TEST_CASE_METHOD(ConfigFolder, "a kept location is followed on the target's origin only") {
  const Config config = load(refund_is("'POST {{id}}/pay'"));
  for (const char* near : {"/api/7", "7", "HTTP://127.0.0.1:8080/api/7", "//127.0.0.1:8080/api/7"}) {
    CHECK(Refund(config, near).request().url == "http://127.0.0.1:8080/api/7/pay");
  }
  for (const char* away :
       {"http://other.example/7", "//other.example", "https://127.0.0.1:8080/", "http://127.0.0.1/",
        "http://127.0.0.1:8080@other.example/", "file:/etc", "/a\r\nb"}) {
    CAPTURE(away);
    CHECK_THROWS_AS(Refund(config, away).request(), Unsendable);
  }
  CHECK_THROWS_AS(Refund(load(refund_is("'POST {{id}}{{amount}}'")), "http://127.0.0.1:8080").request(),
                  Unsendable);
}

TEST_CASE_METHOD(ConfigFolder, "bodies are escaped for their kind") {
  const auto [written, sent] = GENERATE(table<std::string, std::string>({
      {R"(json: {n: "{{amount}}", t: "<{{id}}>", "{{unique}}": [1, true, null, "2"]})",
       R"({"n":5,"t":"<a\"&b>","u1":[1,true,null,"2"]})"},
      {R"(json: "{{args}}")", R"({"amount":5,"note":"plain"})"},
      {R"(form: {a b: "{{id}}", n: [1, 2]})", "a%20b=a%22%26b&n=1&n=2"},
      {R"(form: "{{args}}")", "amount=5&note=plain"},
      {R"(body: "{{id}} {{args}}")", R"(a"&b {"amount":5,"note":"plain"})"},
      {R"(hex: "41 {{hex(amount + 61, 2)}}")", "AB"},
  }));
  CHECK(Refund(load(refund_is("{send: POST /, " + written + "}")), "a\"&b").request().body == sent);
}

TEST_CASE_METHOD(ConfigFolder, "an event with no arguments sends an empty object") {
  const Config config = load("events: {'*': {send: '{{event}} /', json: '{{args}}'}}");
  const Call pay{*find_event(*config.model, "pay")};
  const Request request = render(config.events[pay.event].requests[0], {.config = &config, .call = &pay});
  CHECK(request.method == "pay");
  CHECK(request.body == "{}");
  CHECK(request.headers == Headers{{"Content-Type", "application/json"}});
}

TEST_CASE_METHOD(ConfigFolder, "headers are inherited where their values exist") {
  const Config config = load(
      "login: {send: POST /in, keep: {token: json.token}}\n"
      "headers: {Authorization: 'Bearer {{token}}', X-A: a}\n" +
      refund_is("{send: POST /, headers: {x-a: null}}"));
  CHECK(render(config.login[0], {.config = &config}).headers == Headers{{"X-A", "a"}});
  CHECK(Refund(config, "t").request().headers == Headers{{"Authorization", "Bearer t"}});
  CHECK_THROWS_AS(Refund(config, "t\r\nX-B: b").request(), Unsendable);
}

TEST_CASE_METHOD(ConfigFolder, "a socket's bytes are exact") {
  const auto [written, sent] = GENERATE(table<std::string, std::string>({
      {R"("DO {{id}}\r\n")", "DO 7\r\n"},
      {R"({hex: "00{{hex(len(id), 2)}}", send: "{{id}}", frame: u16})", {0, 1, '7'}},
      {R"({json: ["{{id}}"]})", "[\"7\"]\n"},
      {R"({json: 1, frame: u16})", "1"},
      {"{}", ""},
  }));
  const Config config = load(on_a_socket + "accepted: true\n" + refund_is(written));
  CHECK(Refund(config, "7").request().body == sent);
  CHECK(config.endpoint.reads_pushed == sent.empty());
}

TEST_CASE_METHOD(ConfigFolder, "a value cannot add a line to a socket's request") {
  const Config config = load(on_a_socket + "accepted: true\n" + refund_is(R"("DO {{id}}\n")"));
  CHECK_THROWS_AS(Refund(config, "7\nQUIT").request(), Unsendable);
}

TEST_CASE_METHOD(ConfigFolder, "a number in a body goes out as it is written") {
  const Config config = load(refund_is("{send: POST /, json: [1.0, '1.0', .5, '{{id}}']}"));
  CHECK(Refund(config, *parse_json("1798909125.441593")).request().body ==
        R"([1.0,"1.0",0.5,1798909125.441593])");
}

TEST_CASE_METHOD(ConfigFolder, "the lines of a repeated header are one list, but for cookies") {
  const Config config =
      load("accepted: header.Allow == 'GET, PUT' and header['Set-Cookie'] == 'a=1' and len(header) == 2");
  const Headers headers{{"Allow", "GET"}, {"Set-Cookie", "a=1"}, {"allow", "PUT"}, {"Set-Cookie", "b=2"}};
  CHECK(Refund(config, "7").told({.status = 200, .headers = headers}) == Told::accepted);
}

TEST_CASE_METHOD(ConfigFolder, "an id beyond 64 bits is compared as text") {
  const Config config = load("accepted: text(json.id) == '18446744073709551615'");
  CHECK(Refund(config, "7").told({.status = 200, .body = R"({"id":18446744073709551615})"}) ==
        Told::accepted);
  CHECK(Refund(config, "7").told({.status = 200, .body = R"({"id":18446744073709551614})"}) == Told::refused);
}

TEST_CASE("a relative location is meant from the request that got it") {
  for (const auto& [given, meant] : Headers{{"7", "/api/orders/7"},
                                            {"./a:b/%2F?c=%2F", "/api/orders/a:b/%2F?c=%2F"},
                                            {"../items/7", "/api/items/7"},
                                            {"../../..", "/"},
                                            {".", "/api/orders/"},
                                            {"?page=2", "/api/orders/new?page=2"},
                                            {"/x/../7", "/x/../7"},
                                            {"//host/7", "//host/7"},
                                            {"urn:order:7", "urn:order:7"}}) {
    CHECK(resolved_location("http://127.0.0.1/api/orders/new?from=/a", given) == meant);
  }
  CHECK(resolved_location("http://127.0.0.1", "7") == "/7");
}

TEST_CASE_METHOD(ConfigFolder, "replies are told in order") {
  const auto [text, status, told] = GENERATE(table<std::string, int, Told>({
      {"", 204, Told::accepted},
      {"", 302, Told::unmatched},
      {"", 401, Told::refused},
      {"login: POST /in", 401, Told::expired},
      {"", 429, Told::busy},
      {"", 503, Told::unknown},
      {"", 500, Told::error},
      {"accepted: status == 302", 200, Told::refused},
      {"refused: status == 409", 302, Told::accepted},
      {"accepted: json.n + 1 == 2\nrefused: false", 200, Told::unmatched},
      {"refused: status == 200\n" + refund_is("{send: POST /, accepted: status == 201}"), 202, Told::refused},
      {"accepted: status == 200\n" + refund_is("{command: [go]}"), 0, Told::accepted},
      {refund_is("{command: [go]}"), 200, Told::refused},
  }));
  CAPTURE(text, status);
  CHECK(Refund(load(text), "7").told({.status = status, .body = R"({"n": true})"}) == told);
}

TEST_CASE_METHOD(ConfigFolder, "a lost reply is unknown unless the config names it") {
  const auto [request, fate, told] = GENERATE(table<std::string, Fate, Told>({
      {R"({send: "A\n", accepted: not matches('ERR')})", Fate::closed, Told::unknown},
      {R"({send: "A\n", accepted: not matches('ERR'), refused: closed})", Fate::closed, Told::refused},
      {R"({send: "A\n", accepted: body == null})", Fate::timed_out, Told::unknown},
      {R"({accepted: body != null})", Fate::timed_out, Told::refused},
      {R"({send: "A\n", replies: 0, accepted: false})", Fate::answered, Told::accepted},
      {R"({send: "A\n", accepted: true})", Fate::malformed, Told::unmatched},
  }));
  CAPTURE(request);
  CHECK(Refund(load(on_a_socket + refund_is(request)), "7").told({.fate = fate}) == told);
}

}  // namespace misstep::testing
