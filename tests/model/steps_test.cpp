#include <catch2/catch.hpp>

#include "support/models.hpp"

namespace misstep {
namespace {

const Model& wallet() {
  static const Model model = written::model(R"(
entities: 2
vars: {version: 0}
events: {refund: {amount: 1..9, note: [plain, "a: b"]}, save: {seen: "{{version}}"}}
states: {open: {pay: {}, refund: {}, save: {}, "true": {}}}
)");
  return model;
}

std::string written_again(const std::string& yaml) {
  return to_yaml_line(steps_value(wallet(), written::steps(wallet(), yaml)));
}

}  // namespace

TEST_CASE("every kind of step is read back as it was written") {
  const Steps steps = written::steps(wallet(), R"(
- pay
- "true"
- save
- {event: refund, args: {amount: 5, note: "a: b"}, entity: 2}
- {event: pay, interrupt: half-sent}
- {event: pay, interrupt: abandoned, delay: 2.5ms, reset: true}
- {event: pay, interrupt: stalled, delay: 2s}
- {event: pay, interrupt: restart, delay: 3ms}
- {race: [pay, {event: pay, entity: 2}], delay: 2ms}
- {wait: 29m30s}
- {repeat: [pay, {repeat: [save], times: 6}], times: 12}
)");
  REQUIRE(steps.size() == 10 + 12 * 7);
  CHECK(written::steps(wallet(), to_yaml(steps_value(wallet(), steps))) == steps);
  CHECK(describe(wallet(), steps[5]) == "pay on entity 1, abandoned by reset after 2.5ms");
  CHECK(describe(wallet(), steps[8]) == "race: pay on entity 1 | pay on entity 2, 2ms apart");
}

TEST_CASE("long loops are folded, and short ones written out") {
  CHECK(written_again("[{repeat: [pay, save], times: 2}]") == "[pay, save, pay, save]");
  CHECK(written_again("[pay, save, pay, save, pay, save, pay]") == "[{repeat: [pay, save], times: 3}, pay]");
}

TEST_CASE("a mistake in a step is named, with its place") {
  const auto [step, message] = GENERATE(table<std::string, std::string>({
      {"pya", "the model has no event 'pya'"},
      {"{args: {}}", "names no event"},
      {"refund", "needs the argument 'amount'"},
      {"{event: refund, args: {amount: many, note: plain}}", "'amount' is a whole number"},
      {"{event: pay, args: {amount: 1}}", "amount"},
      {"{event: pay, entity: 3}", "2"},
      {"{event: pay, delay: 1ms}", "belongs to a race or an interrupt"},
      {"{event: pay, reset: true}", "belongs to an interrupt"},
      {"{event: pay, interrupt: abandon}", "abandoned"},
      {"{race: [pay]}", "two to four calls"},
      {"{race: [pay, pay, pay, pay, pay]}", "two to four calls"},
      {"{repeat: [pay]}", "needs 'times'"},
      {"{repeat: [{repeat: [pay], times: 2000}], times: 2000}", "limit of 1000000 steps"},
  }));
  CHECK_THROWS_WITH(written::steps(wallet(), "- pay\n- " + step),
                    Catch::Contains("steps.yaml:2:") && Catch::Contains(message));
}

}  // namespace misstep
