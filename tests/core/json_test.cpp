#include <catch2/catch.hpp>
#include <fmt/core.h>
#include <rapidcheck/catch.h>

#include "misstep/core/value.hpp"

namespace misstep {

TEST_CASE("a number is sent on as it was spelled") {
  const std::string number =
      GENERATE("1798909125.441593", "9223372036854775833", "-123456789012345678901234567890", "1.0", "19.90",
               "-0.0", "1E400", "1e-7", "-9223372036854775808");
  CHECK(to_json(parse_json(number).value()) == number);
  const std::string nested =
      fmt::format(R"({{"a":[{0},{{"b":{0}}}],"c":"padding for the fast path"}})", number);
  CHECK(to_json(parse_json(nested).value()) == nested);
}

TEST_CASE("numbers compare by their amount") {
  CHECK(parse_json("2.0") == Value(2));
  CHECK(parse_json("2.50") == parse_json("25e-1"));
  CHECK(parse_json("2.50")->hash() == Value(2.5).hash());
  CHECK(parse_json("9223372036854775833") != parse_json("9223372036854775834"));
  CHECK(to_text(*parse_json("2.0")) == "2");
  CHECK(to_text(*parse_json("1798909125.4415930")) == "1798909125.441593");
  CHECK(to_text(*parse_json("9223372036854775833")) == "9223372036854775833");
  CHECK(to_json(0.1 + 0.2) == "0.3");
  rc::prop("which is read exactly",
           [](double amount) { RC_ASSERT(parse_json(fmt::format("{:.17e}", amount)) == Value(amount)); });
}

TEST_CASE("what real writers put in JSON is read") {
  const auto [text, again] = GENERATE(table<std::string, std::string>({
      {"\xef\xbb\xbf{\"a\":1}", R"({"a":1})"},
      {R"(["hi \ud83d","\uDE00\ud83d\ud83d\ude00","\\ud83d"])",
       R"(["hi \ufffd","\ufffd\ufffd😀","\\ud83d"])"},
      {R"({"a":1,"b\n":{"a":[]},"a":{},"":null} )", R"({"a":{},"b\n":{"a":[]},"":null})"},
  }));
  CHECK(to_json(parse_json(text).value()) == again);
}

TEST_CASE("what is not JSON is not read") {
  for (const char* text : {"", "1 2", "{\"a\":", "[1,]", "01", "\"\\ud83d", "\"\\ud8"})
    CHECK(!parse_json(text));
  CHECK(parse_json(std::string(256, '[') + std::string(256, ']')));
  CHECK(!parse_json(std::string(257, '[') + std::string(257, ']')));
}

}  // namespace misstep
