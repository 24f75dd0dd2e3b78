#include "misstep/core/yaml.hpp"

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

namespace misstep {
namespace {

YamlNode parsed(const std::string& text) {
  return parse_yaml(make_source("test.yaml", text));
}

rc::Gen<Value> any_value(int depth) {
  const auto text =
      rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab1 .:#-'\"\\\n\t{[,!*&s")));
  auto scalar = rc::gen::oneOf(rc::gen::cast<Value>(rc::gen::scale(0.1, text)), rc::gen::just(Value()),
                               rc::gen::cast<Value>(rc::gen::arbitrary<std::int64_t>()),
                               rc::gen::element<Value>(true, "true", "1", "null", "5s", "é", 19.99));
  if (depth == 0) return scalar;
  const auto list =
      rc::gen::resize(4, rc::gen::container<Value::List>(rc::gen::resize(80, any_value(depth - 1))));
  return rc::gen::oneOf(scalar, rc::gen::cast<Value>(list), rc::gen::map(list, [](const Value::List& items) {
                          Value::Object members;
                          for (const Value& item : items)
                            members.emplace_back(std::to_string(members.size()) + ": k", item);
                          return Value(members);
                        }));
}

TEST_CASE("nodes know their place") {
  const YamlNode root = parsed("a: 1\nb:\n  - 'x'\n  - {c: d}\n");
  CHECK(to_text(root.find("b")->items[0].location) == "test.yaml:3:6");
  CHECK(to_text(root.find("b")->items[1].find("c")->location) == "test.yaml:4:9");
}

TEST_CASE("aliases and merges are expanded") {
  CHECK(to_json(parsed("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}").value()["b"]) == R"({"q":3,"p":1})");
}

TEST_CASE("mistakes in YAML name their place and cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"a: 1\nif: ! paid", "test.yaml:2:5: error: YAML takes this '!' for a tag"},
      {"a: 1\na: 2", "test.yaml:2:1: error: 'a' is given twice"},
      {"a: 1\nb: 'open", "test.yaml:2:"},
      {"a: 1\nb: {{id}}", "test.yaml:2:5: error: YAML reads this as a map inside a key"},
      {"a: 1\n---\nb: 2", "more than one"},
      {",", "test.yaml:1:"},
      {std::string(100'000, '['), "test.yaml:1:"},
      {"a: &a [x,x,x,x,x,x,x,x,x,x]\nb: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a]\nc: &c "
       "[*b,*b,*b,*b,*b,*b,*b,*b,*b,*b]\n"
       "d: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c]\ne: [*d,*d,*d,*d,*d,*d,*d,*d,*d,*d]",
       "aliases expand past the limit"},
  }));
  CHECK_THROWS_WITH(parsed(text), Catch::Contains(message));
}

TEST_CASE("what is written is read back") {
  rc::prop("as YAML and as JSON", [] {
    const Value value = Value::Object{{"root", *any_value(3)}};
    RC_ASSERT(to_json(parsed(to_yaml(value)).value()) == to_json(value));
    RC_ASSERT(parse_json(to_json(value)) == value);
  });
}

}  // namespace
}  // namespace misstep
