#include <catch2/catch.hpp>

#include "support.hpp"

namespace misstep::testing {

using Catch::Contains;

TEST_CASE("Mermaid's styling, comments, notes and aliases are understood") {
  const Loaded loaded = load("m.mmd", R"x(---
title: Door
---
%%{init: {
  "theme": "dark"}}%%
stateDiagram-v2
  direction LR
  accDescr {
    a --> ghost
  }
  classDef bad fill:#f00
  state "Wide open" as o
  c : Shut
  [*] --> c %% the start
  c --> o:::bad : push()
  o --> c: I/O error<br/>#quot;E1#quot; / beep
  o-->o : POST /doors/1
  o --> [*] : remove;
  c --> [*]
  note right of o
    x --> y
  end note
  class o bad
)x");
  CHECK(table_of(loaded.model) == R"(
Wide open, I/O error "E1": c
Wide open, POST /doors/1: Wide open
Wide open, remove: end
c, push: Wide open
)");
  CHECK(loaded.messages.empty());
  CHECK(loaded.model.states[StateId{0}].aliases == std::vector<std::string>{"o"});
  CHECK(loaded.model.states[StateId{1}].aliases == std::vector<std::string>{"Shut"});
}

TEST_CASE("PlantUML's arrows, colours and blocks are understood") {
  const Loaded loaded = load("m.puml", R"x(@startuml name
skinparam state {
  BackgroundColor<<Bad>> Red
}
<style>
root { x --> y }
</style>
/' a --> ghost
   b --> ghost '/
title A title
legend right
  a --> ghost
endlegend
state a as "First" <<Bad>> #pink;line:red : entry / lamp on
state b [[https://example.org/b {tip}]]
note "floating" as N1
[*] -> a
a -[#red,dashed]-> b : go\nnow
a <-left- b : <b>back</b>
b -u-> c : after(5s)
a -[hidden]-> c
N1 .. a
note on link : fine
c-->a:again
@enduml
)x");
  CHECK(table_of(loaded.model) == "\nFirst, go now: b\nb, back: First\nb, after 5s: c\nc, again: First\n");
  CHECK(loaded.messages.empty());
}

TEST_CASE("what a diagram says that is not understood gets a warning with its line") {
  CHECK_THAT(load("m.puml", "@startuml\n[*] --> a\nMACRO(a, b)\n!include more.puml\n@enduml").messages,
             Contains("m.puml:3:1: warning: this line is not understood") &&
                 Contains("m.puml:4:1: warning: included"));
  CHECK_THAT(error_of("m.mmd", "stateDiagram\nstate a {\nb --> c\n"),
             Contains("m.mmd:2:1: error: a '{' is never closed"));
  CHECK_THAT(error_of("m.mmd", "flowchart TD\na --> b\n"), Contains("no state diagram"));
  CHECK_THAT(error_of("m.puml", "@startuml\nparticipant a\na -> b : hi\n@enduml"),
             Contains("no state diagram"));
}

TEST_CASE("a guard in words allows the transition, its else, and a refusal") {
  const Loaded loaded = load("m.mmd", R"(stateDiagram
  [*] --> a
  a --> b : pay [card is good]
  b --> a : undo [n > 0] / n -= 1
  b --> c : undo [else] / reset n
)");
  CHECK(table_of(loaded.model) == "\na, pay: b\na, pay: refuse a\nb, undo: a\nb, undo: c\n");
  CHECK_THAT(loaded.messages,
             Contains("m.mmd:3:3: warning: the guard 'card is good'") && Contains("the guard 'n > 0'"));
}

TEST_CASE("a choice is tested after the actions that lead to it") {
  CHECK(table_of("m.mmd", R"(stateDiagram
  state enough <<choice>>
  [*] --> a : / n = 0
  a --> enough : add / n++
  enough --> b : if n > 2
  enough --> a : else
)") == R"(
a, add: b [(n + (1)) > 2] {n = n + (1)}
a, add: a [not ((n + (1)) > 2)] {n = n + (1)}
)");
}

TEST_CASE("a fork's branches run in parallel until their join") {
  CHECK(table_of("m.mmd", R"(stateDiagram
  state f <<fork>>
  state j <<join>>
  [*] --> new
  new --> f : place
  f --> unpaid
  f --> unpacked
  unpaid --> paid : pay
  unpaid --> void : cancel
  unpacked --> packed : pack
  paid --> j
  packed --> j
  j --> shipped
)") == R"(
new, place: unpaid + unpacked
unpaid + unpacked, pay: paid + unpacked
unpaid + unpacked, cancel: void
unpaid + unpacked, pack: unpaid + packed
paid + unpacked, pack: shipped
unpaid + packed, pay: shipped
unpaid + packed, cancel: void
)");
}

TEST_CASE("a fork whose branches meet with no join is a choice, with a warning") {
  const Loaded loaded = load(
      "m.mmd", "stateDiagram\nstate f <<fork>>\n[*] --> s\ns --> f : go\nf --> a\nf --> b\na --> z\nb --> z");
  CHECK_THAT(table_of(loaded.model), Contains("s, go: a\ns, go: b\n"));
  CHECK_THAT(loaded.messages, Contains("read as a choice"));
}

TEST_CASE("a substate may be detailed later, and may differ from its composite only in case") {
  CHECK(table_of("m.mmd", R"(stateDiagram
  state On {
    [*] --> on
    on --> Busy : work
  }
  state Busy
  {
    [*] --> step
  }
  ON --> off : stop
)") == "\non, work: step\non, stop: off\nstep, stop: off\n");
}

TEST_CASE("only an arrow to [H] resumes") {
  CHECK_THAT(table_of("m.puml", R"(@startuml
[*] --> on
state on { [*] --> a
  a --> b : next }
on --> off : cut
off --> on[H] : resume
off --> on : restart
@enduml)"),
             Contains("off (from b), resume: b\noff (from b), restart: a\n"));
}

TEST_CASE("a diagram's variable that a state's description also changes is not trusted") {
  const Model model =
      load("m.mmd", "stateDiagram\n[*] --> a\na : entry / n = 0\na --> a : up / n++\na --> b : go [n > 1]")
          .model;
  CHECK(model.variables.empty());
}

}  // namespace misstep::testing
