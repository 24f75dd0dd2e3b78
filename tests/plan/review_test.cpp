#include "misstep/plan/review.hpp"

#include <catch2/catch.hpp>

#include "formats/support.hpp"

namespace misstep::testing {
namespace {

std::string lines_of(const std::vector<Problem>& problems) {
  std::string text = "\n";
  for (const auto& [kind, diagnostic] : problems) {
    text += fmt::format("{} {}: {}\n", diagnostic.location.line, kind, diagnostic.message);
  }
  return text;
}

}  // namespace

TEST_CASE("a review finds unreachable states, dead ends, idle events and open questions") {
  CHECK(lines_of(review(load("m.yaml", R"(events: [audit]
states:
  a: {go: b, undo: "?"}
  b: {}
  lost: {undo: a}
)")
                            .model)) == R"(
5 unreachable: 'lost' cannot be reached from 'a', so it will not be tested
4 dead-end: 'b' has no way out
1 valid-nowhere: 'audit' is valid in no state
3 unclear: nobody knows yet what 'undo' does in 'a'
)");
}

TEST_CASE("a review finds guards that overlap, leave a gap or never hold") {
  CHECK(lines_of(review(load("m.yaml", R"(events: {rate: {age: 0..120}}
states:
  open:
    rate:
      - {if: age <= 18, output: child}
      - {if: age >= 18 and age < 65, output: adult}
      - {if: age > 65, output: senior}
      - {if: age > 120, output: record}
)")
                            .model)) == R"(
6 overlap: this guard and the one at 5:9 both hold for rate(age: 18), and their outcomes conflict
5 gap: no rule covers rate(age: 65)
8 never-holds: no sequence was found in which this guard holds
)");
}

TEST_CASE("states look alike only where no later event tells them apart") {
  const Model model = load("m.yaml", "states: {a: {x: b, y: c, z: d}, b: {x: a}, c: {}, d: {}}").model;
  CHECK(lines_of(review_look_alikes(model, {0, 0, 0, 0})) ==
        "\n1 look-alike: the config cannot tell these states apart: 'c', 'd'\n");
  CHECK(review_look_alikes(model, {0, 0, 0, 1}).empty());
}

}  // namespace misstep::testing
