#include "misstep/core/text.hpp"

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "misstep/core/time.hpp"
#include "misstep/core/value.hpp"

namespace misstep {
namespace {

TEST_CASE("durations need a unit") {
  using namespace std::chrono_literals;
  CHECK(parse_duration("1h 30m") == 90min);
  CHECK(parse_duration("30 Minutes") == 30min);
  CHECK(parse_duration("2.5ms") == 2500us);
  for (const char* wrong : {"5", "", "-1s", "s", "1x", "99999999d", "infs"}) CHECK(!parse_duration(wrong));
  rc::prop("and are spelled exactly", [] {
    const Duration duration(*rc::gen::inRange<std::int64_t>(0, 1'000'000'000'000));
    RC_ASSERT(parse_duration(to_text(duration)) == duration);
  });
}

TEST_CASE("a target's bytes cannot drive the terminal") {
  CHECK(printable("a\x1b[2J\r\n\xff é") == "a\\x1b[2J\\r\n\\xff é");
  CHECK(shortened("aéb", 2) == "a…");
  CHECK(ending_of("aéb", 2) == "…b");
  CHECK(to_json("\xff") == "\"\\ufffd\"");
}

TEST_CASE("the nearest name is offered, if it is near") {
  const std::vector<std::string> known{"shipped", "paid"};
  CHECK(nearest("shiped", known) == "shipped");
  CHECK(nearest("piad", known) == "paid");
  CHECK(!nearest("cancelled", known));
}

TEST_CASE("base64") {
  CHECK(to_base64("ab") == "YWI=");
  CHECK(!from_base64("*"));
  rc::prop("goes both ways",
           [](const std::string& bytes) { RC_ASSERT(from_base64(to_base64(bytes)) == bytes); });
}

}  // namespace
}  // namespace misstep
