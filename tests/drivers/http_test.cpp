#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "bench.hpp"
#include "misstep/core/diagnostic.hpp"
#include "misstep/core/text.hpp"
#include "misstep/drivers/drivers.hpp"

namespace misstep::testing {
namespace {

using Catch::Contains;

// An HTTP bench whose requests all take one connection.
struct Dialogue : HttpBench {
  using HttpBench::HttpBench;

  // Gives the request's head.
  std::string exchange(const Request& asked, const std::string& answer) {
    const Call& call = send(asked);
    if (peer == nullptr) peer = &accept();
    std::string head = peer->read_through("\r\n\r\n");
    CHECK(peer->read(asked.body.size()) == asked.body);
    peer->write(answer);
    reply = reply_to(call);
    return head;
  }

  // Gives the Cookie header that was sent.
  std::string visit(SessionId session, const std::string& set_cookie = {}, const std::string& path = "/") {
    Request asked = request("GET", path);
    asked.channel.session = session;
    const std::string head =
        exchange(asked, ok("", set_cookie.empty() ? "" : "Set-Cookie: " + set_cookie + "\r\n"));
    const auto start = head.find("Cookie: ");
    return start == std::string::npos ? "" : head.substr(start + 8, head.find('\r', start) - start - 8);
  }

  Peer* peer = nullptr;
  Reply reply;
};

}  // namespace

TEST_CASE("each request has its own method, headers and body, and nothing of the one before") {
  Dialogue http;
  Request put = http.request("PUT", "/a/../b?c=%20", "text");
  put.headers = {{"X-Key", "k"}, {"X-Empty", ""}};
  CHECK_THAT(http.exchange(put, http.ok("")),
             Catch::StartsWith("PUT /a/../b?c=%20 HTTP/1.1\r\n") && Contains("X-Key: k\r\n") &&
                 Contains("X-Empty:\r\n") && Contains("Content-Length: 4\r\n") && !Contains("Content-Type"));
  CHECK_THAT(http.exchange(http.request("MKCOL", "/"), http.ok("")),
             Catch::StartsWith("MKCOL / ") && !Contains("X-Key") && !Contains("Content-"));
  CHECK_THAT(http.exchange(http.request("POST", "/"), http.ok("")),
             Contains("Content-Length: 0\r\n") && !Contains("Content-Type"));
  CHECK_THAT(http.exchange(http.request("POST", "/", std::string(3'000'000, 'x')), http.ok("")),
             Contains("Content-Length: 3000000\r\n") && !Contains("Expect"));
  CHECK_THAT(http.exchange(http.request("GET", "/", std::string("a\0b", 3)), http.ok("")),
             Catch::StartsWith("GET / "));
}

TEST_CASE("a URL goes out as it is written, whatever the one before had") {
  Dialogue http;
  for (const std::string target : {"/a?b=/c", "/d", "/e/../f?g+h?", "/%2Fa?%C3%A9", "/i?j", "//k", "/"}) {
    CHECK_THAT(http.exchange(http.request("GET", target), http.ok("")),
               Catch::StartsWith("GET " + target + " HTTP/1.1\r\n"));
  }
  CHECK_THAT(http.exchange(http.request("GET", "/l#m"), http.ok("")), Catch::StartsWith("GET /l "));
  CHECK_THAT(http.exchange(http.request("GET", "/n"), http.ok("")), Catch::StartsWith("GET /n "));
}

TEST_CASE("replies end where HTTP says, and the connection goes on") {
  Dialogue http;
  http.exchange(http.request("HEAD", "/"), "HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\n");
  CHECK(http.reply.headers == Headers{{"Content-Length", "50"}});
  http.exchange(http.request("DELETE", "/"), "HTTP/1.1 204 No Content\r\n\r\n");
  CHECK(http.reply.status == 204);
  http.exchange(http.request("GET", "/"),
                "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n");
  CHECK(http.reply.body == "abc");
  http.exchange(http.request("GET", "/"),
                "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + http.ok("final"));
  CHECK(http.reply.headers == Headers{{"Content-Length", "5"}});
  http.exchange(http.request("GET", "/"),
                "HTTP/1.1 302 Found\r\nLocation: /next\r\nContent-Length: 0\r\n\r\n");
  CHECK(http.reply.status == 302);
  CHECK(http.peer->read_for_a_moment().empty());
}

TEST_CASE("a folded line goes on with its header") {
  Dialogue http;
  http.exchange(http.request("GET", "/"),
                http.ok("", "Set-Cookie: id=\r\n user:secret\r\nX-State:\r\n\ton\r\n"));
  CHECK(http.reply.headers ==
        Headers{{"Set-Cookie", "id= user:secret"}, {"X-State", "on"}, {"Content-Length", "0"}});
}

TEST_CASE("a relative location reads as it was sent") {
  Dialogue http;
  http.exchange(http.request("POST", "/api/orders/new"), http.ok("", "location: 7\r\n"));
  CHECK(http.reply.headers.at(0).second == "7");
}

TEST_CASE("a compressed reply is decoded though nobody asked for it, and an unknown coding is left alone") {
  const std::string packed = from_base64("H4sIAAAAAAACA8vPAwDIKbYJAgAAAA==").value();
  Dialogue http;
  for (const auto& [coding, body] : Headers{{"gzip", packed}, {"UTF-8", "on"}, {"GZIP", packed}}) {
    CHECK_THAT(http.exchange(http.request("GET", "/"), http.ok(body, "Content-Encoding: " + coding + "\r\n")),
               !Contains("Accept-Encoding"));
    CHECK(http.reply.fate == Fate::answered);
    CHECK(http.reply.body == "on");
  }
  http.exchange(http.request("GET", "/"), http.ok("", "Content-Encoding: gzip\r\n"));
  CHECK(http.reply.fate == Fate::answered);
}

TEST_CASE("what is not a whole HTTP reply is never given as one") {
  const auto [bytes, fate] = GENERATE(table<std::string, Fate>({
      {"220 mail.example ready\r\n", Fate::malformed},
      {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nxyz\r\n", Fate::malformed},
      {"HTTP/1.1 200 OK\r\nContent-Length: -5\r\n\r\n", Fate::malformed},
      {"HTTP/1.1 200 OK\r\nContent-Le", Fate::closed},
      {"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nshort", Fate::closed},
      {"HTTP/1.1 100 Continue\r\n\r\n", Fate::closed},
  }));
  CAPTURE(bytes);
  HttpBench http;
  const Call& call = http.send(http.request("GET", "/"));
  Peer& peer = http.accept();
  peer.read_through("\r\n\r\n");
  peer.write(bytes);
  peer.close();
  CHECK(http.reply_to(call).fate == fate);
}

TEST_CASE("endless headers and dripping bodies come to an end") {
  const auto [piece, fate] = GENERATE(table<std::string, Fate>({
      {"X-Long: " + std::string(4000, 'x') + "\r\n", Fate::malformed},
      {"\r\n", Fate::timed_out},
  }));
  HttpBench http;
  Request request = http.request("GET", "/");
  if (fate == Fate::timed_out) request.timeout = std::chrono::milliseconds(300);
  const Call& call = http.send(request);
  Peer& peer = http.accept();
  peer.read_through("\r\n\r\n");
  peer.write("HTTP/1.1 200 OK\r\n");
  while (!call.reply && peer.write(piece)) {
    if (fate == Fate::timed_out) http.run_for_a_moment();
  }
  CHECK(http.reply_to(call).fate == fate);
}

TEST_CASE("a half-sent body has all its headers") {
  HttpBench http;
  http.break_off(http.request("POST", "/", "12345678"), {Break::Kind::half_sent});
  CHECK_THAT(http.accept().read_to_end(), Catch::EndsWith("Content-Length: 8\r\n\r\n1234"));
}

TEST_CASE("each session has its own cookies, on top of the login's") {
  constexpr SessionId first{1};
  constexpr SessionId second{2};
  Dialogue http;
  CHECK(http.visit(first, "cart=1; HttpOnly").empty());
  CHECK(http.visit(second).empty());
  CHECK(http.visit(first) == "cart=1");
  http.driver->end_session(first);
  CHECK(http.visit(first).empty());

  http.visit(login_session, "user=ann");
  CHECK(http.visit(first, "user=bob") == "user=ann");
  CHECK(http.visit(first) == "user=bob");
  http.visit(second, "deep=1; Path=/deep");
  http.visit(login_session, "user=cat");
  CHECK(http.visit(second, "user=; Max-Age=0") == "user=cat");
  CHECK(http.visit(second).empty());
  CHECK(http.visit(second, "", "/deep/er") == "deep=1");
  CHECK(http.visit(SessionId{3}) == "user=cat");
}

TEST_CASE("a new login reaches the sessions that need it, and no other") {
  constexpr SessionId expired{1};
  constexpr SessionId prolonged{2};
  constexpr SessionId other_user{3};
  Dialogue http;
  http.visit(login_session, "user=old");
  http.visit(expired, "user=; Max-Age=0");
  http.visit(prolonged, "user=old; Max-Age=3600");
  http.visit(other_user, "user=bob");
  http.visit(login_session, "user=new");
  CHECK(http.visit(expired).empty());
  http.driver->adopt_login(expired);
  CHECK(http.visit(expired) == "user=new");
  CHECK(http.visit(prolonged) == "user=new");
  CHECK(http.visit(other_user) == "user=bob");
}

TEST_CASE("a request's own cookies share one line with the jar's, and replace those of their names") {
  Dialogue http;
  http.visit(SessionId{1}, "a=1");
  http.visit(SessionId{1}, "b=1");
  Request request = http.request("GET", "/");
  request.headers = {{"cookie", "b=2; c=2"}};
  CHECK_THAT(http.exchange(request, http.ok("")), Contains("\r\nCookie: a=1; b=2; c=2\r\n"));
  CHECK_THAT(http.visit(SessionId{1}), Contains("b=1") && !Contains("=2"));
}

TEST_CASE("a proxy that wants credentials has not refused the request") {
  const std::string demand = "HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n";
  Dialogue http;
  http.exchange(http.request("GET", "/"), demand);
  CHECK(http.reply.status == 407);
  http.driver = make_http_driver(http.context, {.proxy = fmt::format("http://127.0.0.1:{}", http.port())});
  http.peer = nullptr;
  http.exchange(http.request("GET", "/"), demand);
  CHECK(http.reply.fate == Fate::unusable);
}

TEST_CASE("a 407 is the target's own where no proxy is set") {
  for (const char* name : {"http_proxy", "all_proxy", "ALL_PROXY"}) unsetenv(name);
  Dialogue http;
  Request request = http.request("GET", "/");
  // This spelling of loopback is not exempt from the environment's proxy.
  request.url = fmt::format("http://[::ffff:127.0.0.1]:{}/", http.port());
  http.exchange(request, "HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n");
  CHECK(http.reply.status == 407);
}

TEST_CASE("the config's proxy is used even for loopback, and the environment's never is") {
  Bench proxy;
  const std::string address = fmt::format("http://127.0.0.1:{}", proxy.port());
  SECTION("in the config") {
    proxy.driver = make_http_driver(proxy.context, {.proxy = address});
    const HttpBench target;
    proxy.send(target.request("GET", "/x"));
    CHECK_THAT(proxy.accept().read_through("\r\n"), Catch::StartsWith("GET http://127.0.0.1:"));
  }
  SECTION("in the environment") {
    setenv("http_proxy", address.c_str(), 1);
    unsetenv("no_proxy");
    unsetenv("NO_PROXY");
    Dialogue http;
    CHECK_THAT(http.exchange(http.request("GET", "/x"), http.ok("")), Catch::StartsWith("GET /x "));
    unsetenv("http_proxy");
    CHECK_FALSE(proxy.has_caller());
  }
}

TEST_CASE("a missing certificate file is a mistake in the config") {
  CHECK_THROWS_AS(HttpBench({.tls = {.ca = "/nowhere/ca.pem"}}), InputError);
}

}  // namespace misstep::testing
