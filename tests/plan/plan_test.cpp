#include "misstep/plan/plan.hpp"

#include <deque>
#include <set>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "formats/support.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep::testing {
namespace {

const std::string order = R"(
states:
  created: {pay: paid, cancel: cancelled}
  paid: {ship: shipped, cancel: cancelled, refund: refunded}
  shipped: {deliver: delivered}
  delivered: {refund: refunded}
  refunded: {}
  cancelled: {}
)";

struct Planned {
  Model model;
  Plan plan;

  Planned(const std::string& yaml, const std::string& criterion)
      : model(load("m.yaml", yaml).model), plan(make_plan(model, parse_criterion(criterion))) {}

  std::vector<std::string> tests() const {
    std::vector<std::string> all;
    for (const Steps& steps : plan.sequences) {
      std::vector<std::string> words;
      for (const Step& step : steps) words.push_back(describe(model, step));
      all.push_back(joined(words, ", "));
    }
    return all;
  }
  std::size_t steps() const {
    std::size_t count = 0;
    for (const Steps& steps : plan.sequences) count += steps.size();
    return count;
  }
  // The runs of `length` cells that the plan holds.
  std::set<std::string> chains(std::size_t length) const {
    std::set<std::string> found;
    for (const auto& test : plan.expectations) {
      for (std::size_t first = 0; first + length <= test.size(); ++first) {
        std::string chain;
        for (std::size_t index = first; index < first + length; ++index) chain += test[index].cell + " ";
        found.insert(chain);
      }
    }
    return found;
  }
};

// next[state][event], or -1. Every state can be reached.
using Table = std::vector<std::vector<int>>;

Table random_table(int most_states) {
  const int states = *rc::gen::resize(100, rc::gen::inRange(1, most_states + 1));
  Table table(states, std::vector<int>(3));
  for (auto& row : table) {
    for (int& next : row) next = std::max(-1, *rc::gen::resize(100, rc::gen::inRange(-states, states)));
  }
  for (int state = 1; state < states; ++state) table[(state - 1) / 2][(state - 1) % 2] = state;
  return table;
}

std::string yaml_of(const Table& table) {
  std::string text = "events: [e0, e1, e2]\nstates:\n";
  for (std::size_t state = 0; state < table.size(); ++state) {
    text += fmt::format("  s{}:\n", state);
    for (std::size_t event = 0; event < 3; ++event) {
      if (table[state][event] >= 0) text += fmt::format("    e{}: s{}\n", event, table[state][event]);
    }
  }
  return text;
}

// By exhaustive search: the fewest steps that collect every mark, when starting again is free.
std::size_t fewest_steps(const Table& table, bool of_transitions) {
  unsigned wanted = 0;
  const auto mark = [&](int state, int event) {
    return 1U << (of_transitions ? 3 * state + event : table[state][event]);
  };
  for (int cell = 0; cell < static_cast<int>(3 * table.size()); ++cell) {
    if (table[cell / 3][cell % 3] >= 0) wanted |= mark(cell / 3, cell % 3);
  }
  std::deque<std::tuple<int, unsigned, std::size_t>> queue{{0, of_transitions ? 0 : 1, 0}};
  std::set<std::pair<int, unsigned>> seen;
  while (true) {
    const auto [state, marks, steps] = queue.front();
    queue.pop_front();
    if ((marks & wanted) == wanted) return steps;
    if (!seen.emplace(state, marks).second) continue;
    queue.emplace_front(0, marks, steps);
    for (int event = 0; event < 3; ++event) {
      if (table[state][event] >= 0)
        queue.emplace_back(table[state][event], marks | mark(state, event), steps + 1);
    }
  }
}

}  // namespace

TEST_CASE("the order flow gives the textbook's numbers") {
  CHECK(Planned(order, "states").plan.items == 6);
  CHECK(Planned(order, "0-switch").plan.items == 7);
  CHECK(Planned(order, "1-switch").plan.items == 5);
  CHECK(Planned(order, "postman").steps() == 9);
  CHECK(Planned(order, "salesman").steps() == 5);
  const Planned all(order, "all");
  CHECK(all.plan.items == 30);
  CHECK(all.chains(1).size() == 30);
  for (const auto& test : all.plan.expectations)
    CHECK(std::ranges::count(test, Effect::refuse, &Expectation::effect) <= 1);
}

TEST_CASE("tours are as short as exhaustive search finds") {
  rc::prop("postman", [] {
    const Table table = random_table(4);
    const Planned planned(yaml_of(table), "postman");
    RC_ASSERT(planned.chains(1).size() == planned.model.transitions.size());
    RC_ASSERT(planned.steps() == fewest_steps(table, true));
  });
  rc::prop("salesman", [] {
    const Table table = random_table(9);
    RC_ASSERT(Planned(yaml_of(table), "salesman").steps() == fewest_steps(table, false));
  });
}

TEST_CASE("every plan walks the table, and N-switch holds every chain") {
  rc::prop("walks", [] {
    const Table table = random_table(6);
    const std::string criterion = *rc::gen::element<std::string>(
        "states", "valid", "all", "1-switch", "2-switch", "postman", "salesman", "round-trip", "w");
    const Planned planned(yaml_of(table), criterion);
    RC_ASSERT(planned.plan.missed.empty());
    for (std::size_t test = 0; test < planned.plan.sequences.size(); ++test) {
      int state = 0;
      for (std::size_t index = 0; index < planned.plan.sequences[test].size(); ++index) {
        const int next = table[state][index_of(planned.plan.sequences[test][index].calls[0].event)];
        state = next < 0 ? state : next;
        RC_ASSERT((planned.plan.expectations[test][index].effect == Effect::refuse) == (next < 0));
        RC_ASSERT(static_cast<int>(planned.plan.expectations[test][index].to) == state);
      }
    }
    if (criterion.ends_with("switch"))
      RC_ASSERT(planned.chains(criterion[0] - '0' + 1).size() == planned.plan.items);
  });
}

TEST_CASE("the W method exposes every wrong target, with no state read") {
  const Table right{{1, -1, -1}, {2, 0, -1}, {3, 0, -1}, {-1, 0, 3}};
  const Planned planned(yaml_of(right), "w");
  for (int change = 0; change < 4 * 3 * 5; ++change) {
    Table wrong = right;
    wrong[change / 15][change / 5 % 3] = change % 5 - 1;
    bool exposed = false;
    for (std::size_t test = 0; test < planned.plan.sequences.size(); ++test) {
      int state = 0;
      for (std::size_t index = 0; index < planned.plan.sequences[test].size(); ++index) {
        const int next = wrong[state][index_of(planned.plan.sequences[test][index].calls[0].event)];
        exposed |= (planned.plan.expectations[test][index].effect == Effect::refuse) != (next < 0);
        state = next < 0 ? state : next;
      }
    }
    CHECK(exposed == (wrong != right));
  }
}

TEST_CASE("a round trip is a loop from each of its states") {
  CHECK(Planned("states: {a: {go: b}, b: {back: a, stay: b, end: c}, c: {}}", "round-trip").plan.items == 3);
}

TEST_CASE("plans respect guards, and name what cannot be reached") {
  const Planned planned(R"(
vars: {n: 0}
states:
  open:
    wrong: [{if: n < 2, do: n += 1}, {if: else, to: locked}, {if: n > 7, to: open}]
  locked: {}
)",
                        "valid");
  CHECK(planned.tests() == std::vector<std::string>{"wrong, wrong, wrong"});
  CHECK(planned.plan.missed == std::vector<std::string>{"open/wrong#3"});
}

TEST_CASE("plans wait for what is left of a timer, and never for one that cannot fire") {
  const Planned planned(R"(
states:
  on:
    inside: {states: {a: {after 2s: b}, b: {after 9s: a}}}
    after 5s: off
  off: {}
)",
                        "valid");
  CHECK(planned.tests() == std::vector<std::string>{"wait 2s, wait 3s"});
  CHECK(planned.plan.missed == std::vector<std::string>{"a/after 5s", "b/after 9s"});
}

TEST_CASE("immaterial conditions are expanded") {
  const std::string salary = R"(
events: {decide: {hours: 0..96, holiday: [false, true]}}
states:
  open:
    decide: [{if: holiday}, {if: hours <= 48 and not holiday}, {if: hours > 48 and not holiday}]
)";
  CHECK(Planned(salary, "valid").plan.items == 3);
  CHECK(Planned(salary, "rules-expanded").steps() == 4);
}

TEST_CASE("an unknown criterion, or one that asks too much, is refused") {
  CHECK_THROWS_WITH(parse_criterion("pairs"), Catch::Contains("not a coverage criterion"));
  CHECK_THROWS_AS(parse_criterion("-1-switch"), InputError);
  CHECK_THROWS_WITH(Planned("states: {s: {a: s, b: s, c: s, d: s}}", "20-switch"),
                    Catch::Contains("more than 500000"));
}

}  // namespace misstep::testing
