#include <catch2/catch.hpp>

#include "misstep/formats/load.hpp"
#include "misstep/learn/differences.hpp"
#include "misstep/learn/draft.hpp"
#include "simulated_system.hpp"

namespace misstep::testing {
namespace {

using Catch::Contains;
using Move = Machine::Move;
using Kind = Response::Kind;

// e0 is the right password, e1 a wrong one, and e2 logs out. States 0 to 2 count failures, 3 is locked, 4
// logged in.
Machine login_lock(int status_of_a_wrong_password, bool shown) {
  Machine machine{3, [=](std::size_t state, std::size_t event) {
                    if (state < 3 && event < 2)
                      return event == 0 ? Move{200, 4} : Move{status_of_a_wrong_password, state + 1};
                    return state == 4 && event == 2 ? Move{200, 0} : Move{409, state};
                  }};
  if (shown)
    machine.name = [](std::size_t state) {
      return state < 3 ? "logged out" : state == 3 ? "locked" : "logged in";
    };
  return machine;
}

// A ring of four states, turned by e0, in which e1 is valid only in the last.
const Rows ring{{1, {}}, {2, {}}, {3, {}}, {0, 3}};

Machine with_cell(Machine machine, std::size_t state, std::size_t event,
                  const std::function<Move()>& instead) {
  machine.step = [=, usual = machine.step](std::size_t at, std::size_t sent) {
    return at == state && sent == event ? instead() : usual(at, sent);
  };
  return machine;
}

std::string draft_of(const Lesson& lesson, const Machine& machine) {
  const Config config = config_of(machine);
  return as_yaml_model(lesson.table, *config.model, alphabet_of(*config.model));
}

Model model_from(const std::string& draft) {
  Diagnostics diagnostics;
  return read_model(parse_yaml(make_source("draft", draft)), diagnostics);
}

std::vector<std::string> differences_from(const Machine& machine, const std::string& states) {
  const Config config = config_of(machine, states);
  const Alphabet alphabet = alphabet_of(*config.model);
  std::vector<std::string> lines;
  for (const Difference& each : differences(learn_machine(machine).table, config, alphabet)) {
    lines.push_back(
        fmt::format("{}: {}", to_text(each.kind), describe(*config.model, alphabet, each.shortest)));
  }
  return lines;
}

}  // namespace

TEST_CASE("random tables are recovered exactly, and nothing is left behind") {
  const auto seed = GENERATE(1U, 2U, 3U);
  const auto states = GENERATE(1U, 7U, 20U);
  const bool shown = GENERATE(true, false);
  CAPTURE(seed, states, shown);
  const Machine machine = machine_of(random_rows(seed, states, 4, std::size_t{2} * seed), shown);
  const Lesson lesson = learn_machine(machine, {.jobs = std::size_t{seed} * seed});
  CHECK(lesson.ending == Learned::Ending::complete);
  CHECK(is_exact(lesson.table, machine));
  CHECK(lesson.table.rows.size() <= states);
  CHECK(lesson.leftovers == 0);
}

TEST_CASE("where the state is shown, a cell takes little more than one request") {
  const Machine machine = machine_of(random_rows(1, 100, 10, 100), true);
  const Lesson lesson = learn_machine(machine, {.effort = 0});
  CHECK(is_exact(lesson.table, machine));
  CHECK(lesson.requests < 1600);
}

TEST_CASE("states behind one name are found, also where a refusal leads to them") {
  const int status = GENERATE(200, 409);
  const bool shown = GENERATE(true, false);
  const auto jobs = GENERATE(1U, 8U);
  const auto seed = GENERATE(1U, 2U, 3U);
  CAPTURE(status, shown, jobs, seed);
  const Machine machine = login_lock(status, shown);
  const Lesson lesson = learn_machine(machine, {.jobs = jobs}, {}, seed);
  CHECK(is_exact(lesson.table, machine));
  CHECK(lesson.table.rows.size() == 5);
}

TEST_CASE("states that share a name are nested under it") {
  const Machine machine = login_lock(409, true);
  const Model model = model_from(draft_of(learn_machine(machine), machine));
  CHECK(std::ranges::count_if(model.states, [](const State& state) {
          return std::ranges::count(state.aliases, "logged out") > 0;
        }) == 3);
}

TEST_CASE("a cell whose answer varies is a question, and makes no state") {
  const auto seed = GENERATE(1U, 2U, 3U);
  const bool shown = GENERATE(true, false);
  const auto jobs = GENERATE(1U, 8U);
  CAPTURE(seed, shown, jobs);
  std::mt19937 random(seed);
  const Machine machine =
      with_cell(machine_of(ring, shown), 1, 1, [&] { return Move{random() % 4 == 0 ? 200 : 409, 1}; });
  const Lesson lesson = learn_machine(machine, {.jobs = jobs});
  CHECK(lesson.table.rows.size() == 4);
  REQUIRE(lesson.table.variations.size() == 1);
  CHECK(lesson.table.rows[lesson.table.variations[0].state].way == Word{InputId{0}});
  CHECK_THAT(draft_of(lesson, machine),
             Contains("e1: \"?\"  # varies: ") && Contains("× accepted") && Contains("× refused"));
}

TEST_CASE("a cell that always fails is a question") {
  const int status = GENERATE(500, 0);
  const Machine machine = with_cell(machine_of(ring, false), 2, 1, [&] { return Move{status, 2}; });
  const Lesson lesson = learn_machine(machine);
  REQUIRE(lesson.table.rows.size() == 4);
  CHECK(lesson.table.rows[StateId{2}].cells[InputId{1}].response.kind == Kind::failed);
}

TEST_CASE("replies that are lost now and then change nothing") {
  const Machine steady = machine_of(random_rows(5, 8, 3, 3), GENERATE(true, false));
  std::mt19937 random(1);
  Machine lossy = steady;
  lossy.step = [&](std::size_t state, std::size_t event) {
    const Move move = steady.step(state, event);
    return random() % 50 == 0 ? Move{0, move.to} : move;
  };
  CHECK(is_exact(learn_machine(lossy, {.jobs = 4}).table, steady));
}

TEST_CASE("a counter ends at the bound, with a table that says what was not explored") {
  Machine counter{
      2, [](std::size_t count, std::size_t event) {
        return event == 0 ? Move{200, count + 1} : count > 0 ? Move{200, count - 1} : Move{409, 0};
      }};
  if (GENERATE(true, false)) counter.name = [](std::size_t count) { return std::to_string(count); };
  const Lesson lesson = learn_machine(counter, {.most_states = 4});
  CHECK(lesson.ending == Learned::Ending::too_many_states);
  CHECK(lesson.table.rows.size() == 4);
  CHECK_THAT(draft_of(lesson, counter), Contains("\"?\"  # not explored"));
}

TEST_CASE("a limit on requests leaves a partial table that still loads") {
  const bool shown = GENERATE(true, false);
  const std::uint64_t most = GENERATE(1U, 40U, 150U);
  const Machine machine = machine_of(random_rows(1, 30, 5, 4), shown);
  const Lesson lesson = learn_machine(machine, {}, {.most_requests = most});
  CHECK(lesson.ending == Learned::Ending::cut_short);
  CHECK(lesson.requests <= most + 1);
  CHECK(model_from(draft_of(lesson, machine)).states.size() == lesson.table.rows.size());
}

TEST_CASE("a difference that the table only predicts is tried on the system") {
  const Machine counter{
      1, [](std::size_t count, std::size_t) { return count < 40 ? Move{200, count + 1} : Move{409, count}; }};
  const Config config = config_of(counter, "vars: {n: 0}, states: {on: {e0: {if: n < 40, do: n += 1}}}");
  const Alphabet alphabet = alphabet_of(*config.model);
  CHECK(differences(learn_machine(counter, {.effort = 0}).table, config, alphabet).size() == 1);
  const Lesson lesson = learn_machine(counter, {.effort = 0, .claims = claims_against(config, alphabet)});
  CHECK(is_exact(lesson.table, counter));
  CHECK(differences(lesson.table, config, alphabet).empty());
}

TEST_CASE("each difference from a model comes with its shortest sequence") {
  using Lines = std::vector<std::string>;
  CHECK(differences_from(machine_of(ring, true),
                         "states: {s0: {e0: s1}, s1: {e0: s2}, s2: {e0: s3}, s3: {e0: s0, e1: s3}}")
            .empty());
  CHECK(differences_from(machine_of(ring, true),
                         "states: {s0: {e0: s1, e1: s2}, s1: {e0: s0}, s2: {e0: s3}, s3: {e0: s0}}") ==
        Lines{"missing arrow: e1", "other target: e0 ×2", "arrow that nobody drew: e0 ×3, e1"});
  CHECK(differences_from(
            login_lock(200, true),
            "states: {logged out: {e0: logged in, e1: logged out}, logged in: {e2: logged out}}") ==
        Lines{"other target: e1 ×3", "extra state: e1", "extra state: e1 ×2", "extra state: e1 ×3"});
}

}  // namespace misstep::testing
