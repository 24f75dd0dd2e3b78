#include <catch2/catch.hpp>

#include "support.hpp"

namespace misstep::testing {

using Catch::Contains;

TEST_CASE("a YAML model gives guards, actions, outputs and every sort of cell") {
  CHECK(table_of("m.yaml", R"(
vars: {n: 0}
events: {add: {amount: 1..9}, never: {}}
states:
  a:
    add:
      - {if: n + amount < 5, do: n += amount, output: [ok, "{{n}}"]}
      - {if: else, refuse: true, output: full}
    go: {to: b, then: a, interrupted: {do: 'n = any(0, 3)'}}
    after {{n}}s: {restart: true}
  b: {add: skip, go: "?"}
)") == R"(
a, add: a [n + amount < 5] {n = n + (amount)} / ok / {{n}}
a, add: refuse a [not n + amount < 5] / full
a, go: b then a interrupted a {n = any(0, 3)}
a, after {{n}}s: a restarts after {{n}}s
b, add: skip b
b, go: ? b
)");
}

TEST_CASE("the state * comes before the event *") {
  CHECK(table_of("m.yaml", R"(
states:
  a: {go: b, "*": skip}
  b: {reset: b, other: a}
  "*": {reset: a}
)") == R"(
a, go: b
a, reset: a
a, other: skip a
b, reset: b
b, other: a
)");
}

TEST_CASE("mistakes in a YAML model are reported together, each with its place") {
  const std::string error = error_of("m.yaml", R"(start: new
vars: {total: 0, status: 1}
events: {pay: {amount: 9..1}}
states:
  created:
    pay: piad
    cancel: {if: totl == 0}
    add: {do: totl += 1}
    guess: {if: "any(0, 1) == 1"}
    after 5: paid
    when done: paid
    wait:
  paid: {}
)");
  for (const char* part : {"m.yaml:1:8", "'status' is a built-in name", "did you mean 1..9?", "m.yaml:6:10",
                           "did you mean 'paid'?", "m.yaml:7:18", "there is no variable 'totl'", "m.yaml:9:",
                           "'5' is not a length of time", "'when done' needs", "an empty cell"}) {
    CHECK_THAT(error, Contains(part));
  }
}

TEST_CASE("a model may have only events") {
  const Model model = load("m.yaml", "events: {pay: {}, ship: {}}").model;
  CHECK(model.events.size() == 2);
  CHECK(model.states.empty());
}

TEST_CASE("a composite's cells are inherited, and its timer runs across its substates") {
  const Model model = load("m.yaml", R"(
states:
  on:
    inside: {states: {a: {next: b, after 1s: b}, b: {stop: a, touch: {restart: true}}}}
    stop: off
    reset: on
    after 5s: off
  off: {}
)")
                          .model;
  CHECK(table_of(model) == R"(
a, stop: off
a, reset: a restarts after 1s
a, next: b
a, after 1s: b
a, after 5s: off
b, stop: a
b, reset: a
b, touch: b restarts after 5s
b, after 5s: off
)");
  CHECK(model.timers.size() == 2);
  CHECK_THAT(model.states.front().aliases, Catch::VectorContains(std::string("on")));
}

TEST_CASE("history resumes where the composite was left") {
  CHECK(table_of("m.yaml", R"(
states:
  on: {history: true, cut: off, inside: {states: {wash: {next: spin}, spin: {}}}}
  off: {resume: on, again: {to: on, history: false}}
)") == R"(
wash, cut: off
wash, next: spin
off, resume: wash
off, again: wash
spin, cut: off (from spin)
off (from spin), resume: spin
off (from spin), again: wash
)");
}

TEST_CASE("a state with no way back remembers nothing") {
  const std::string rows = R"(
states:
  on: {history: true, scrap: gone, inside: {states: {wash: {next: spin}, spin: {}}}}
  gone: {}
)";
  CHECK(table_of("m.yaml", rows) == "\nwash, scrap: gone\nwash, next: spin\nspin, scrap: gone\n");
  CHECK_THAT(table_of("m.yaml", rows + "  '*': {mend: on}"), Catch::Contains("gone (from spin), mend: spin"));
}

TEST_CASE("regions run in parallel, and join when all are done") {
  CHECK(table_of("m.yaml", R"(
states:
  open:
    inside:
      - states: {unpaid: {pay: done}, done: {}}
      - states: {unpacked: {pack: done}, done: {}}
    when done: shipped
  shipped: {}
)") == R"(
unpaid + unpacked, pay: open.done + unpacked
unpaid + unpacked, pack: unpaid + open.done
open.done + unpacked, pack: shipped
unpaid + open.done, pay: shipped
)");
}

TEST_CASE("an event that two regions handle moves each whose guard holds") {
  CHECK_THAT(table_of("m.yaml", R"(
vars: {n: 0}
states:
  both:
    inside: [{states: {a: {go: b}, b: {}}}, {states: {x: {go: {if: n > 0, to: y}}, y: {}}}]
    when done: {if: n > 1, to: over}
  over: {}
)"),
             Contains("a + x, go: b + y [n > 0]\na + x, go: b + x [not n > 0]\n") &&
                 Contains("b + y, when done: over [n > 1]"));
}

TEST_CASE("regions that multiply past the limit are refused") {
  std::string text = "states:\n  all:\n    inside:\n";
  for (int region = 0; region < 30; ++region) {
    text += fmt::format("      - states: {{a{0}: {{e{0}: b{0}}}, b{0}: {{}}}}\n", region);
  }
  CHECK_THAT(error_of("m.yaml", text), Contains("more than 10000 further states"));
  for (int region = 30; region < 100; ++region)
    text += fmt::format("      - states: {{a{}: {{}}}}\n", region);
  CHECK_THAT(error_of("m.yaml", text), Contains("at most 100 states may be active"));
}

}  // namespace misstep::testing
