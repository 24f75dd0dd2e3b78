#include "misstep/shop/shop.hpp"

#include <optional>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <catch2/catch.hpp>

#include "../../src/shop/routes.hpp"
#include "misstep/core/diagnostic.hpp"

namespace misstep::shop {
namespace {

// One request, whose payment provider answers when the test says so.
struct Pending {
  Pending(Routes& routes, std::string_view method, const std::string& target) {
    routes.serve(method, target, exchange);
  }

  int finish() {
    if (provider) provider();
    return answer.value().status;
  }

  bool has_left = false;
  std::function<void()> provider;
  std::optional<Answer> answer;
  Exchange exchange{[this](std::function<void()> next) { provider = std::move(next); },
                    [this] { return has_left; }, [this](Answer given) { answer = std::move(given); }};
};

int post(Routes& routes, const std::string& target) {
  return Pending(routes, "POST", target).finish();
}

std::string shown(Routes& routes, const std::string& target) {
  return to_json(Pending(routes, "GET", target).answer.value().body);
}

void lock_account(Routes& routes, const std::string& create) {
  post(routes, create);
  for (int failure = 0; failure < 3; ++failure) post(routes, "/accounts/1/wrong");
}

}  // namespace

TEST_CASE("only the faulty shop refunds twice, and only when refunds overlap") {
  const bool faulty = GENERATE(true, false);
  Routes routes(faulty);
  post(routes, "/orders");
  post(routes, "/orders/1/pay");
  Pending first(routes, "POST", "/orders/1/refund");
  Pending second(routes, "POST", "/orders/1/refund");
  CHECK(first.finish() == 200);
  CHECK(second.finish() == (faulty ? 200 : 409));
  CHECK(post(routes, "/orders/1/refund") == 409);
}

TEST_CASE("only the faulty shop leaves an abandoned payment half done") {
  const bool faulty = GENERATE(true, false);
  Routes routes(faulty);
  post(routes, "/orders");
  Pending payment(routes, "POST", "/orders/1/pay");
  payment.has_left = true;
  payment.finish();
  CHECK(shown(routes, "/orders/1") ==
        (faulty ? R"({"state":"created","charged":100})" : R"({"state":"paid","charged":100})"));
}

TEST_CASE("only the faulty shop lets a locked account log in or out") {
  const bool faulty = GENERATE(true, false);
  Routes routes(faulty);
  lock_account(routes, "/accounts?timer=off");
  CHECK(post(routes, "/accounts/1/wrong") == 403);
  CHECK((post(routes, GENERATE("/accounts/1/correct", "/accounts/1/log%20out")) == 200) == faulty);
  CHECK((shown(routes, "/accounts/1") == R"({"state":"locked"})") != faulty);
}

TEST_CASE("a lock expires unless its timer is off") {
  Routes timed(true);
  Routes untimed(true);
  lock_account(timed, "/accounts");
  lock_account(untimed, "/accounts?timer=off");
  std::this_thread::sleep_for(std::chrono::milliseconds(550));
  CHECK(shown(timed, "/accounts/1") == R"({"state":"ready"})");
  CHECK(shown(untimed, "/accounts/1") == R"({"state":"locked"})");
}

TEST_CASE("odd paths are not found") {
  Routes routes(true);
  post(routes, "/orders");
  CHECK(post(routes, GENERATE("", "/", "/orders/", "/orders/x/pay", "/orders/1/fly", "/orders/1/pay/")) ==
        404);
}

TEST_CASE("the shop serves HTTP on a port that no second shop can take") {
  const Shop running;
  boost::asio::ip::tcp::iostream client("127.0.0.1", std::to_string(running.port()));
  client << "POST /orders HTTP/1.1\r\n\r\nPOST /orders/1/pay HTTP/1.0\r\n\r\n" << std::flush;
  const std::string replies(std::istreambuf_iterator<char>(client), {});
  CHECK_THAT(replies,
             Catch::StartsWith("HTTP/1.1 201") && Catch::EndsWith(R"({"state":"paid","charged":100})"));
  CHECK_THROWS_AS(Shop(running.port()), InputError);
}

}  // namespace misstep::shop
