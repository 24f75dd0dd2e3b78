#include "misstep/config/secrets.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "loaded.hpp"
#include "misstep/core/text.hpp"

namespace misstep::testing {

TEST_CASE("a secret is masked in every spelling") {
  Masker masker;
  masker.add("p@ss wörd/\"&?>", Masker::Source::config);
  const std::string spelling =
      GENERATE(as<std::string>(), "p@ss wörd/\"&?>", "p%40ss%20w%C3%B6rd%2F%22%26%3F%3E",
               "p%40ss+w%c3%b6rd/%22%26?%3e", R"(p@ss w\u00f6rd\/\"\u0026?\u003e)", R"(p@ss wörd/\\\"&?>)",
               "p@ss wörd&#x2F;&quot;&amp;?&gt;", "p%2540ss%2520w%25C3%25B6rd%252F%2522%2526%253F%253E");
  CHECK(masker.mask("a" + spelling + "b") == "a***b");
}

TEST_CASE("a secret is masked where it is spelled with a surrogate pair") {
  Masker masker;
  masker.add("pass😀word", Masker::Source::config);
  CHECK(masker.mask(R"(pass\ud83d\ude00word)") == "***");
}

TEST_CASE("a secret is masked inside base64 at any alignment") {
  rc::prop("all but the letters that it shares with its neighbours", [](const std::string& before,
                                                                        const std::string& after) {
    const auto secret = *rc::gen::container<std::string>(12, rc::gen::arbitrary<char>());
    Masker masker;
    masker.add(secret, Masker::Source::login);
    const std::string encoded = to_base64(before + secret + after);
    const std::string middle = encoded.substr(before.size() * 4 / 3 + 1, 14);
    RC_ASSERT(masker.mask(encoded).find(middle) == std::string::npos);
    RC_ASSERT(masker.mask(percent_encoded(encoded)).find(percent_encoded(middle)) == std::string::npos);
  });
}

TEST_CASE("a secret that the cut would split leaves no trace") {
  Masker masker;
  masker.add("hunter2-S3cr3t", Masker::Source::config);
  CHECK(masker.mask("key hunter2-S3cr3t and more", 10) == "key ***");
}

TEST_CASE("overlapping secrets are masked as a whole") {
  Masker masker;
  for (const char* secret : {"tok-9f8e7d-1", "tok-9f8e7d-12", "7d-12-and-on"})
    masker.add(secret, Masker::Source::login);
  CHECK(masker.mask("tok-9f8e7d-12-and-on, tok-9f8e7d-13") == "***, ***3");
}

TEST_CASE("old cookies are forgotten, and push out no token") {
  Masker masker;
  masker.add("the-login-token", Masker::Source::login);
  for (int count = 0; count < 6000; ++count)
    masker.add("cookie-" + std::to_string(count) + "-of-many", Masker::Source::traffic);
  CHECK(masker.mask("the-login-token cookie-0-of-many cookie-5000-of-many") == "*** cookie-0-of-many ***");
}

TEST_CASE_METHOD(ConfigFolder, "plain values from the environment leave the evidence whole") {
  setenv("MISSTEP_TEST_PORT", "8080", 1);
  setenv("MISSTEP_TEST_FLAG", "1", 1);
  setenv("MISSTEP_TEST_USER", "test", 1);
  setenv("MISSTEP_TEST_PIN", "808", 1);
  const Config config = load(
      "target: 'http://localhost:{{env.MISSTEP_TEST_PORT}}'\n"
      "headers: {X: '{{env.MISSTEP_TEST_FLAG}}{{env.MISSTEP_TEST_USER}}{{env.MISSTEP_TEST_PIN}}'}");
  CHECK(Secrets(config).mask("http://localhost:8080/1 latest test 808") ==
        "http://localhost:8080/1 latest *** ***");
}

TEST_CASE_METHOD(ConfigFolder, "credentials that the config spells out are secrets") {
  const Config config = load(
      "target: http://ann:sesame%21@localhost\n"
      "proxy: http://bob:letmein@localhost:3128\n"
      "login: {send: POST /in, json: {user: tester, password: hunter2}}\n"
      "headers: {X-Api-Key: k-12345}");
  CHECK(config.endpoint.text == "http://localhost");
  const Request request = render(config.login[0], {.config = &config});
  CHECK(*find_header(request.headers, "authorization") == "Basic " + to_base64("ann:sesame!"));
  CHECK(request.body == R"({"user":"tester","password":"hunter2"})");
  CHECK(Secrets(config).mask("sesame! letmein hunter2 k-12345 tester") == "*** *** *** *** tester");
}

TEST_CASE_METHOD(ConfigFolder, "evidence hides what the traffic shows to be secret") {
  const Config config = load("secrets: [X-Signature, json.card]\nheaders: {X-Signature: 'sig-{{unique}}'}");
  const Refund refund(config, 7);
  const Request request = refund.request();
  const Reply reply{.status = 200,
                    .headers = {{"Date", "now"}, {"Set-Cookie", "sid=0123456789; Path=/"}},
                    .body = R"({"card":"4111111111111111","echo":"0123456789 sig-u1 rotated-token"})"};
  Secrets secrets(config);
  secrets.add(Value::Object{{"access", "Bearer rotated-token"}, {"user", 1}});
  secrets.learn(request, ReplyScope(refund.spec, refund.context, reply));
  CHECK(secrets.show(request) == "POST http://127.0.0.1:8080/api/things/7/refund\nX-Signature: ***");
  CHECK(secrets.show(reply) ==
        "200\nSet-Cookie: ***\n\n"
        R"({"card":"***","echo":"*** *** ***"})");
}

TEST_CASE_METHOD(ConfigFolder, "evidence is short and printable") {
  const Config config = load("");
  const std::string shown =
      Secrets(config).show(Reply{.status = 500, .body = "\x1b[2J" + std::string(1'000'000, 'x')});
  CHECK_THAT(shown, Catch::StartsWith("500 \\x1b[2Jxx") && Catch::EndsWith("… (1000004 bytes in all)"));
  CHECK(shown.size() < 5000);
}

}  // namespace misstep::testing
