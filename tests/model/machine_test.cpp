#include "misstep/model/machine.hpp"

#include <catch2/catch.hpp>

#include "misstep/model/boundaries.hpp"
#include "support/models.hpp"

namespace misstep {
namespace {

std::vector<Successor> first_step(const Model& model, const std::string& step) {
  return successors(model, start_configurations(model).front(),
                    written::steps(model, step).front().calls.front());
}

std::vector<std::int64_t> amounts_tried(const std::string& range, const std::string& guard) {
  const Model model = written::model("{vars: {left: 40}, events: {take: {amount: " + range +
                                     "}}, states: {open: {take: {if: '" + guard + "'}}}}");
  std::vector<std::int64_t> amounts;
  for (const Call& call : boundary_calls(model, start_configurations(model).front(), {}, {}))
    amounts.push_back(*call.arguments.front().if_integer());
  return amounts;
}

}  // namespace

TEST_CASE("every alternative that holds is allowed, and `else` only where none does") {
  const Model model = written::model(R"(
events: {go: {n: 0..9}}
states: {a: {go: [{if: n > 3, to: b}, {if: n > 6, to: c}, {if: else, refuse: true}]}, b: {}, c: {}}
)");
  CHECK(first_step(model, "{event: go, args: {n: 7}}").size() == 2);
  CHECK(first_step(model, "{event: go, args: {n: 4}}").size() == 1);
  CHECK(first_step(model, "{event: go, args: {n: 3}}").front().effect() == Effect::refuse);
}

TEST_CASE("actions run in order, and the output sees their results") {
  const Model model = written::model(
      "{vars: {a: 1, b: 0}, states: {s: {go: {do: [a += 2, b = a * 2], output: '{{a + b}}'}}}}");
  CHECK(first_step(model, "go").front().outputs == std::vector<Value>{9});
}

TEST_CASE("entities have shared variables in common, and no others") {
  const Model model = written::model(
      "{entities: 2, vars: {own: 0}, shared: {all: 0}, states: {s: {go: {do: [own += 1, all += 1], output: "
      "'{{own * 10 + all}}'}}}}");
  const Configuration after_second = first_step(model, "{event: go, entity: 2}").front().next;
  CHECK(successors(model, after_second, Call{}).front().outputs == std::vector<Value>{12});
}

TEST_CASE("a wide any() stays a range until something needs its value") {
  const Model model = written::model("{vars: {n: 0}, states: {s: {go: {do: 'n = any(0, 1000000)'}}}}");
  const std::vector<Successor> ways = first_step(model, "go");
  REQUIRE(ways.size() == 1);
  CHECK(ways.front().next.unsettled.front().range == IntegerRange{0, 1000000});
}

TEST_CASE("any() of null is null, like any other function") {
  const Model model =
      written::model(R"yaml({vars: {n: 0}, states: {s: {go: {do: "n = any(0, int('none'))"}}}})yaml");
  const std::vector<Successor> ways = first_step(model, "go");
  REQUIRE(ways.size() == 1);
  CHECK(ways.front().next.values.front().is_null());
  CHECK(ways.front().next.unsettled.empty());
}

TEST_CASE("arguments are tried at the ends of their range and on both sides of each comparison") {
  using Amounts = std::vector<std::int64_t>;
  CHECK(amounts_tried("1..150", "amount <= left") == Amounts{1, 39, 40, 41, 150});
  CHECK(amounts_tried("1..150", "amount * 3 > left") == Amounts{1, 13, 14, 150});
  CHECK_THAT(amounts_tried("1..150", "amount in [7, 90]"), Catch::Contains(Amounts{6, 7, 8, 89, 90, 91}));
  CHECK_THAT(amounts_tried("1..150", "amount % 25 == 0"), Catch::Contains(Amounts{25, 26}));
  CHECK_THAT(amounts_tried("-9223372036854775807..9223372036854775807", "amount < left"),
             Catch::Contains(Amounts{0, 39, 40}));
}

}  // namespace misstep
