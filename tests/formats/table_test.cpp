#include <catch2/catch.hpp>

#include "support.hpp"

namespace misstep::testing {

using Catch::Contains;

TEST_CASE("a grid has next states, outputs, refusals, questions and timers") {
  const Loaded grid = load("m.csv",
                           "State,pay,cancel,after 30m,Notes\n"
                           "New,Paid / 10,?,gone,Ask sales\n"
                           " paid ,refuse / twice,→ NEW (by admin),-,\n"
                           "held,[vip] paid,no change,,\n");
  CHECK(table_of(grid.model) == R"(
New, pay: paid / 10
New, cancel: ? New
New, after 30m: gone
paid, pay: refuse paid / twice
paid, cancel: New
held, pay: paid
held, pay: refuse held
held, cancel: held
)");
  CHECK(grid.model.transitions[TransitionId{1}].note == "Ask sales");
  CHECK_THAT(grid.messages, Contains("m.csv:2:17: note: 'gone' has no row") &&
                                Contains("the guard 'vip' is kept as a note"));
}

TEST_CASE("a grid reads alike however it was saved") {
  const std::string text =
      GENERATE(as<std::string>{}, "state;go;back\r\na;b;\r\nb;;a\r\n", "sep=|\nstate|go|back\na|b\nb||a",
               "Rules,,,\n,,,\n,state,go,back\n,a,b,-\n,,,\n,b,n/a,a\n", "state\tgo\tback\ra\tb\rb\t\ta\r",
               "#,state,go,back\n1,a,b,\n2,b,,a\n", "go,back,state\nb,,a\n,a,b\n",
               "event \\ state,a,b\ngo,b,\nback,,a\n", "```\n\"state\",\"go\",back\na,\"b\",\nb,,a\n```\n");
  CAPTURE(text);
  CHECK(table_of("m.csv", text) == "\na, go: b\nb, back: a\n");
}

TEST_CASE("a matrix names its events after their targets, and skips its unmarked diagonal") {
  const Model model = load("m.md", R"(Allowed moves:
| From \ To | **a** | **b** | c |
|---|:-:|:-:|---|
| (new) | no | yes | no |
| a | - | ✅ | ❌ Forbidden |
| b | only admins | X | |
)")
                          .model;
  CHECK(table_of(model) == R"(
a, a: skip a
a, b: b
b, a: a
b, b: refuse b
c, c: skip c
)");
  CHECK(model.starts == std::vector{StateId{1}});
}

TEST_CASE("a list takes synonyms, several sources, and variables from its actions") {
  CHECK(table_of("m.md", R"(
| # | Current State | Trigger | Condition | Next State | Side effects |
|---|---|---|---|---|---|
| 1 | `[*]` | | | `open` | tries = 1 |
| 2 | `open` | fail | tries < 3 | (same) | tries++; log it |
| 3 | | fail | else | `locked` | - |
| 4 | `open`, `locked` | close | | closed (final) | |
| 5 | any | purge | | closed | |
)") == R"(
open, fail: open [tries < 3] {tries = tries + (1)}
open, fail: locked [not tries < 3]
open, close: closed
open, purge: closed
locked, close: closed
locked, purge: closed
closed, purge: closed
)");
}

TEST_CASE("a list may give each state's allowed targets") {
  CHECK_THAT(table_of("m.csv", "Status,Allowed transitions\ndraft,\"sent, void\"\nsent,void\nvoid,(none)\n"),
             Contains("draft, sent: sent\ndraft, void: void\n") &&
                 Contains("sent, void: void\nvoid, void: skip void\n"));
}

TEST_CASE("a grid with an event named 'next' is not a list") {
  CHECK(table_of("m.csv", "state,next,back\na,b,\nb,,a\n") == "\na, next: b\nb, back: a\n");
}

TEST_CASE("a decision table's conditions become the arguments of one event") {
  const Model model = load("m.csv", R"(,R1,R2,R3
Conditions,,,
Is member?,Y,N,-
age,< 18,18-64,>= 65
tier,gold,-,basic
Actions,,,
discount,X,,X
free drink,X,X,
)")
                          .model;
  CHECK(table_of(model) == R"(
open, decide: open [is_member and age < 18 and tier == 'gold'] / discount + free drink
open, decide: open [not is_member and age >= 18 and age <= 64] / free drink
open, decide: open [age >= 65 and tier == 'basic'] / discount
)");
  const std::vector<Argument>& arguments = model.events.front().arguments;
  REQUIRE(arguments.size() == 3);
  CHECK(std::get<IntegerRange>(arguments[1].domain) == IntegerRange{0, 130});
  CHECK(std::get<Value::List>(arguments[2].domain) == Value::List{"gold", "basic"});
}

TEST_CASE("of several tables, the first that is a model is used unless a number picks another") {
  const std::string page =
      "| Field | Type |\n|-|-|\n| id | int |\n\n| from | to |\n|-|-|\n| a | b |\n\n"
      "- see:\n  ```mermaid\n  stateDiagram\n  [*] --> x\n  x --> y : go\n  ```\n";
  CHECK_THAT(load("m.md", page).messages, Contains("m.md:5:3: note: this file has 2") && Contains("m.md#2"));
  CHECK(table_of(load("m.md", page, 2).model) == "\nx, go: y\n");
  CHECK(load("m.md", page, 2).model.transitions.front().location.line == 13);
  CHECK_THAT(error_of("m.md", page, 3), Contains("no model #3"));
}

TEST_CASE("a table that cannot be read for sure is refused with its cause") {
  CHECK_THAT(error_of("m.csv", "from\\to,a,b\na,,X\nb,X,\n"),
             Contains("'X', 'no', '-' and a blank all forbid"));
  CHECK_THAT(error_of("m.csv", "state,go\na,b\nb,a\nA,a\n"),
             Contains("m.csv:4:1: error: there are two rows for 'A'"));
  CHECK_THAT(error_of("m.csv", "state,go,Go\na,b,a\nb,a,b\n"), Contains("two columns for 'Go'"));
  CHECK_THAT(error_of("m.csv", "state,go\na,b,c\nb,a\n"),
             Contains("m.csv:2:5: error: this cell is in a column with no heading"));
  CHECK_THAT(error_of("m.csv", "state,go\na,\"b\nb,a\n"),
             Contains("m.csv:2:3: error: this quote is never closed"));
  CHECK_THAT(error_of("m.csv", "name,price\ntea,3\n"), Contains("no table here has the shape of a model"));
  for (const char* name : {"m.md", "m.markdown", "m.mdx"})
    CHECK_THAT(error_of(name, "Only words.\n"), Contains("no table or state diagram"));
  CHECK_THAT(error_of("m.csv", "state,go\n"), Contains("only one row"));
  CHECK_THAT(error_of("m.tsv", "\n"), Contains("the file is empty"));
  CHECK_THAT(error_of("m.csv", ",Rule 1,Rule 2\nx > 1,T,maybe\nok,X,\n"),
             Contains("'maybe' does not answer"));
}

}  // namespace misstep::testing
