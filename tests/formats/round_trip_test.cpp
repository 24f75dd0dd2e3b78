#include <filesystem>
#include <set>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "misstep/formats/write.hpp"
#include "support.hpp"

namespace misstep::testing {
namespace {

const std::vector<std::pair<Form, std::string>> readable_forms{{Form::yaml, "m.yaml"},
                                                               {Form::csv, "m.csv"},
                                                               {Form::markdown, "m.md"},
                                                               {Form::mermaid, "m.mmd"},
                                                               {Form::plantuml, "m.puml"}};

int below(int limit) {
  return *rc::gen::resize(100, rc::gen::inRange(0, limit));
}

// Names that mean something to one form or another.
std::vector<std::string> awkward_names(int count, const std::string& ending) {
  static const std::vector<std::string> stems{"a",           "two words", "a, b",   "a;b",     "=1+",  "@me",
                                              "say \"hi\" ", "a|b",       "*bold*", "x_y_",    "état", "状態",
                                              "a: b",        "#",         "50% ",   "a --> b", "state"};
  std::vector<std::string> names;
  names.reserve(count);
  for (int index = 0; index < count; ++index)
    names.push_back(fmt::format("{}{}{}", *rc::gen::elementOf(stems), ending, index));
  return names;
}

Value random_states(const std::vector<std::string>& own, const std::vector<std::string>& all,
                    const std::vector<std::string>& events) {
  Value::Object states;
  for (const std::string& name : own) {
    Value::Object cells;
    for (const std::string& event : events) {
      if (states.empty() || below(2) == 0) cells.emplace_back(event, *rc::gen::elementOf(all));
    }
    if (below(4) == 0) cells.emplace_back("after 5s", *rc::gen::elementOf(all));
    states.emplace_back(name, std::move(cells));
  }
  return states;
}

std::multiset<std::string> lines_in(const Model& model) {
  const std::string table = table_of(model);
  const std::vector<std::string_view> lines = split(table, '\n');
  return {lines.begin(), lines.end()};
}

void expect_round_trip(const Model& model, Form form, const std::string& name) {
  const std::string text = write_model(model, form);
  RC_LOG() << text;
  const Model again = load(name, text).model;
  RC_ASSERT(lines_in(again) == lines_in(model));
  RC_ASSERT(again.states[again.starts[0]].name == model.states[model.starts[0]].name);
  RC_ASSERT(losses(model, form, text).empty());
}

}  // namespace

TEST_CASE("a model survives a trip through every form that can hold it") {
  rc::prop("a plain table, with awkward names", [] {
    const std::vector<std::string> states = awkward_names(1 + below(5), "s");
    const Value document =
        Value::Object{{"start", *rc::gen::elementOf(states)},
                      {"states", random_states(states, states, awkward_names(1 + below(4), "e"))}};
    const Model model = load("m.yaml", to_json(document)).model;
    for (const auto& [form, name] : readable_forms) expect_round_trip(model, form, name);
  });
  rc::prop("regions and history", [] {
    const std::vector<std::string> all{"out", "box", "a1", "a2", "b1", "b2"};
    const std::vector<std::string> events{"x", "y"};
    Value::List regions{Value::Object{{"states", random_states({"a1", "a2"}, all, events)}},
                        Value::Object{{"states", random_states({"b1", "b2"}, all, events)}}};
    const Value box = Value::Object{
        {"history", below(2) == 0}, {"inside", std::move(regions)}, {"leave", "out"}, {"when done", "out"}};
    const Value states = Value::Object{{"out", Value::Object{{"x", "box"}}}, {"box", box}};
    const Model model = load("m.yaml", to_json(Value::Object{{"states", states}})).model;
    expect_round_trip(model, Form::yaml, "m.yaml");
    expect_round_trip(model, Form::plantuml, "m.puml");
  });
}

TEST_CASE("every shipped model survives a trip through YAML") {
  for (const auto& file : std::filesystem::directory_iterator(MISSTEP_SOURCE_DIR "/models")) {
    CAPTURE(file.path());
    Diagnostics diagnostics;
    const Model model = load_model(file.path(), diagnostics);
    const Model again = load("m.yaml", write_model(model, Form::yaml)).model;
    CHECK(lines_in(again) == lines_in(model));
    CHECK(counts_of(again) == counts_of(model));
  }
}

TEST_CASE("a variable's first value may hold an apostrophe") {
  const Model model =
      load("m.yaml", R"({vars: {x: "it's"}, states: {a: {go: {to: b, do: "x = 'no'"}}, b: {}}})").model;
  for (const Form form : {Form::csv, Form::markdown, Form::mermaid, Form::plantuml})
    CHECK(losses(model, form, write_model(model, form)).empty());
}

TEST_CASE("what a form cannot hold is named") {
  const Model model =
      load("m.yaml", "events: {go: {n: 1..3}}\nstates: {a: {go: {output: ok}, stop: '?'}}").model;
  CHECK(losses(model, Form::csv, write_model(model, Form::csv)) == std::vector<std::string>{"arguments"});
  CHECK(losses(model, Form::mermaid, write_model(model, Form::mermaid)) ==
        std::vector<std::string>{"'?' cells", "arguments", "events", "outputs"});
}

TEST_CASE("a cell that a spreadsheet would take for a formula stays text") {
  CHECK(to_csv({{"=SUM(A1)", "+1", "-x", "@a", "-", "a,b"}}) == "'=SUM(A1),'+1,'-x,'@a,-,\"a,b\"\n");
}

}  // namespace misstep::testing
