#include <catch2/catch.hpp>

#include "misstep/expr/template.hpp"

namespace misstep {
namespace {

const Vocabulary vocabulary{{{"count", Type::integer, 0}, {"json", Type::any, 1}, {"body", Type::text, 2}}};

struct SampleScope final : Scope {
  Value get(Slot slot) const override {
    if (slot == 0) return 3;
    return slot == 1 ? *parse_json(R"({"a": {"b-c": [1, 2]}, "price": 19.99})") : Value("OK id=t12");
  }
};

std::string outcome_of(const std::string& text) try {
  Diagnostics diagnostics;
  const auto expression = Expression::parse(text, {make_source("f", text), 1, 1}, vocabulary, diagnostics);
  diagnostics.throw_if_errors();
  return to_json(expression->evaluate(SampleScope()));
} catch (const InputError& error) {
  return error.what();
}

TEST_CASE("expressions give values") {
  const auto [text, value] = GENERATE(table<std::string, std::string>({
      {"1 + 2 * count - -1", "8"},
      {"7 / 2 + 7 % 2", "4"},
      {"not count == 4 and (count = 3 || false)", "true"},
      {"count not in [1, 2]", "true"},
      {"count > 0 ? 'a' + 'b' : text(1 / 0)", "\"ab\""},
      {"json.a['b-c'][1]", "2"},
      {"len(json.no.such[0])", "null"},
      {"json.none > 1", "false"},
      {"int(json.price * 100)", "1999"},
      {"match('id=(\\w+)')", "\"t12\""},
      {"int(match('n=(\\d+)'))", "null"},
      {"matches('^OK')", "true"},
      {"hex(255, 4) + repeat('x', 2) + lower(unbase64(base64('Q')))", "\"00ffxxq\""},
      {"min(count, 2) + max(count, 2)", "5"},
  }));
  CHECK(outcome_of(text) == value);
}

TEST_CASE("mistakes in expressions name their column and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"1 + cuont", "f:1:5: error: unknown name 'cuont'"},
      {"cuont", "did you mean 'count'?"},
      {"header.X-Order-State == 'paid'", "write header['X-Order-State']"},
      {"count ==", "f:1:9: error: the expression ends"},
      {"count == 'none'", "an integer does not go with text"},
      {"not count", "expected true or false"},
      {"1 < count < 5", "does not go with"},
      {"9223372036854775807 + count", "does not fit in 64 bits"},
      {"1 / (count - 3)", "division by zero"},
      {"any(1, 2)", "only in a model's 'do'"},
      {"match('(')", "not a valid regular expression"},
      {std::string(500, '(') + "1" + std::string(500, ')'), "nested deeper"},
      {std::string(50'000, '-') + "1", "longer than the limit"},
  }));
  CHECK_THAT(outcome_of(text), Catch::Contains(message));
}

TEST_CASE("a template that is one placeholder keeps its type") {
  Diagnostics diagnostics;
  const auto value_of = [&](const char* text) {
    return to_json(Template::parse(text, {}, vocabulary, diagnostics)->value(SampleScope()));
  };
  CHECK(value_of("{{count}}") == "3");
  CHECK(value_of("{{{count}}} {{'}}'}}") == "\"{3} }}\"");
  CHECK(!Template::parse("a {{count", {}, vocabulary, diagnostics));
}

}  // namespace
}  // namespace misstep
