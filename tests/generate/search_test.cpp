#include "misstep/generate/search.hpp"

#include <regex>
#include <set>

#include <catch2/catch.hpp>

#include "support/models.hpp"

namespace misstep {
namespace {

// Runs a search against the model itself, and keeps each sequence in words: "state/step".
class DryRun {
 public:
  DryRun(const std::string& yaml, const Mix& mix, std::uint64_t seed = 1) : model_(written::model(yaml)) {
    Abilities abilities{.mix = mix, .visibility = written::visibility(model_, true)};
    abilities.events.resize(model_.events.size());
    search_.emplace(model_, abilities, seed);
  }

  const Model& model() const { return model_; }
  Search& search() { return *search_; }

  // The jobs take a step each in turn.
  std::vector<std::vector<std::string>> sequences(std::size_t steps, std::size_t jobs = 1) {
    std::vector<std::vector<std::string>> all;
    std::vector<Job> crew(jobs);
    for (std::size_t turn = 0; steps > 0; ++turn) {
      Job& job = crew[turn % jobs];
      if (!job.source) {
        job = {search_->next_sequence(std::chrono::seconds(30)), start_configurations(model_).front(),
               all.size()};
        all.emplace_back();
      }
      steps -= take_step(job, all[job.number]) ? 1 : 0;
    }
    return all;
  }

  std::set<std::string> distinct_steps(std::size_t steps, std::size_t jobs = 1) {
    std::set<std::string> seen;
    for (const auto& sequence : sequences(steps, jobs)) seen.insert(sequence.begin(), sequence.end());
    return seen;
  }

 private:
  struct Job {
    std::unique_ptr<StepSource> source;
    Configuration now;
    std::size_t number = 0;
  };

  bool take_step(Job& job, std::vector<std::string>& words) {
    Situation situation{.configurations = {&job.now}};
    const std::optional<Step> step = job.source->next(situation);
    if (!step) {
      job.source.reset();
      return false;
    }
    words.push_back(model_.states[job.now.states.front()].name + "/" + describe(model_, *step));
    for (const Call& call : step->calls) {
      Successor way = successors(model_, job.now, call).front();
      situation.taken = {way.transition != nullptr
                             ? item_of(model_, *way.transition)
                             : refusal_item(model_, job.now.states.front(), call.event)};
      job.now = std::move(way.next);
    }
    job.source->judged(*step, situation);
    return true;
  }

  Model model_;
  std::optional<Search> search_;
};

constexpr Mix plain_only{.race = 0, .interrupt = 0, .wait = 0};

TEST_CASE("all 42 cells are tried within 150 steps") {
  CHECK(DryRun(written::ticket, plain_only, GENERATE(1, 2, 3)).distinct_steps(150).size() == 42);
}

TEST_CASE("sequences side by side share the cells out") {
  CHECK(DryRun(written::ticket, plain_only, GENERATE(1, 2, 3)).distinct_steps(100, 8).size() >= 35);
}

TEST_CASE("a seed fixes the sequences") {
  CHECK(DryRun(written::ticket, {}, 7).sequences(800) == DryRun(written::ticket, {}, 7).sequences(800));
  CHECK(DryRun(written::ticket, {}, 7).sequences(800) != DryRun(written::ticket, {}, 8).sequences(800));
}

TEST_CASE("repeats keep growing, of a cell and of a cycle") {
  std::size_t longest_streak = 0;
  std::ptrdiff_t most_laps = 0;
  for (const auto& sequence : DryRun(written::ticket, plain_only).sequences(12000)) {
    most_laps = std::max(most_laps, std::ranges::count(sequence, "delivered/reopen"));
    std::size_t streak = 0;
    for (const std::string& step : sequence)
      longest_streak = std::max(longest_streak, streak = step == "open/deliver" ? streak + 1 : 0);
  }
  CHECK(longest_streak >= 20);
  CHECK(most_laps >= 20);
}

TEST_CASE("each transition is soon sent again at once, and tried right after each refusal of its state") {
  std::set<std::pair<std::string, std::string>> neighbours;
  for (const auto& sequence : DryRun(written::ticket, plain_only, GENERATE(1, 2, 3)).sequences(3000)) {
    for (std::size_t next = 1; next < sequence.size(); ++next)
      neighbours.emplace(sequence[next - 1], sequence[next]);
  }
  CHECK(neighbours.contains({"in review/deliver", "delivered/deliver"}));
  CHECK(neighbours.contains({"open/reject", "rejected/reject"}));
  for (const char* refusal : {"in review/review", "in review/reopen"}) {
    for (const char* transition :
         {"in review/open", "in review/start", "in review/deliver", "in review/reject"})
      CHECK(neighbours.contains({refusal, transition}));
  }
}

TEST_CASE("a transition is soon tried at each distance from an event, long ones too") {
  std::set<std::ptrdiff_t> distances;
  const char* table = "states: {new: {approve: open}, open: {edit: open, approve: open, close: new}}";
  for (const auto& sequence : DryRun(table, plain_only, GENERATE(1, 2, 3)).sequences(500)) {
    std::ptrdiff_t edits = 0;
    for (const std::string& step : sequence) {
      if (step == "open/close") distances.insert(edits);
      edits = step.ends_with("/approve") ? 0 : edits + (step == "open/edit" ? 1 : 0);
    }
  }
  CHECK(distances.contains(0));
  CHECK(distances.contains(1));
  CHECK(*distances.rbegin() >= 10);
}

TEST_CASE("in a table without cycles, each cell is soon tried after each that can come before it") {
  std::set<std::pair<std::string, std::string>> pairs;
  const char* table = "states: {a: {one: b, two: d}, b: {two: c, three: d}, c: {three: d}, d: {}}";
  for (const auto& sequence : DryRun(table, plain_only, GENERATE(1, 2, 3)).sequences(250)) {
    for (auto later = sequence.begin(); later != sequence.end(); ++later) {
      for (auto earlier = sequence.begin(); earlier != later; ++earlier) pairs.emplace(*earlier, *later);
    }
  }
  for (const char* earlier : {"a/three", "a/one", "b/one"}) {
    for (const char* later : {"b/two", "b/three", "c/one", "c/two", "c/three", "d/one", "d/two", "d/three"})
      CHECK(pairs.contains({earlier, later}));
  }
}

TEST_CASE("it plans its way through a guard, and tries both sides of a boundary") {
  const auto seen = DryRun(R"(
vars: {stamps: 0}
events: {redeem: {value: 1..100000}}
states:
  saving: {stamp: {do: stamps += 1}, lose: {do: stamps = 0}, upgrade: {if: stamps == 10, to: gold}}
  gold: {redeem: {if: value <= stamps * 137}}
)",
                           plain_only)
                        .distinct_steps(150);
  CHECK(seen.contains("gold/redeem(value: 1370)"));
  CHECK(seen.contains("gold/redeem(value: 1371)"));
}

TEST_CASE("a weight of 0 turns a kind off, and skip is never sent") {
  const auto seen =
      DryRun("states: {a: {go: b, back: skip}, b: {back: a}}", {.invalid = 0, .race = 0, .interrupt = 0})
          .distinct_steps(500);
  CHECK(seen == std::set<std::string>{"a/go", "b/back"});
}

TEST_CASE("each transition is raced against itself and a rival, and broken off in each way") {
  const auto seen = DryRun("states: {a: {go: b, stop: c}, b: {}, c: {}}", {}).distinct_steps(2000);
  for (const char* step : {"a/race: go | go", "a/race: go | stop", "a/stop, half sent",
                           "a/go, abandoned after 0s", "a/go, stalled half-way for 100ms"}) {
    CHECK(seen.contains(step));
  }
}

TEST_CASE("later probes race three at once, break off a refusal, and wait for a timer after an interrupt") {
  DryRun run("states: {a: {go: b, after 1s: c}, b: {back: a}, c: {}}", {}, GENERATE(1, 2, 3));
  const auto seen = run.distinct_steps(6000);
  CHECK(seen.contains("a/race: go | go | go"));
  CHECK(seen.contains("a/back, half sent"));
  const auto waits_after_it = [](const std::string& step, const std::string& next) {
    return step.find("abandoned") != std::string::npos && next.find("wait") != std::string::npos;
  };
  CHECK(std::ranges::any_of(run.sequences(6000), [&](const std::vector<std::string>& sequence) {
    return std::ranges::adjacent_find(sequence, waits_after_it) != sequence.end();
  }));
}

TEST_CASE("two entities are soon raced for the last of what they share") {
  const char* seats =
      "{entities: 3, shared: {left: 2}, states: {free: {hold: {if: left > 0, do: left -= 1, to: held}}, "
      "held: {buy: sold, release: {to: free, do: left += 1}}, sold: {}}}";
  const auto is_for_the_last = [](const std::vector<std::string>& sequence) {
    static const std::regex hold(R"(\w+/hold[^|,]*)"), race(R"(\w+/race: (hold[^|]*) \| (?!\1$)hold[^|]*)");
    return sequence.size() > 1 && std::regex_match(sequence[0], hold) && std::regex_match(sequence[1], race);
  };
  CHECK(std::ranges::any_of(DryRun(seats, {}, GENERATE(1, 2, 3)).sequences(1000), is_for_the_last));
}

TEST_CASE("with many jobs on long sequences, races do not crowd out interrupts") {
  const auto seen =
      DryRun("states: {absent: {put: file}, file: {put: file, delete: absent}}", {}, GENERATE(1, 2, 3))
          .distinct_steps(600, 8);
  for (const char* step :
       {"absent/put, abandoned after 0s", "file/put, abandoned after 0s", "file/delete, abandoned after 0s"})
    CHECK(seen.contains(step));
}

TEST_CASE("a harmful finding is steered round, and what lies behind it is still reached") {
  DryRun run(written::ticket, plain_only);
  const Model& model = run.model();
  const TransitionId back_to_work = model.cell(StateId{3}, *find_event(model, "start")).front();
  run.search().avoid({Step::Kind::call, item_of(model, model.transitions[back_to_work]), {}, true});
  const auto seen = run.distinct_steps(1000);
  CHECK(!seen.contains("in review/start"));
  CHECK(seen.size() == 41);
}

TEST_CASE("a timer that outlasts the run is named") {
  DryRun run("states: {a: {go: a, after 1h: b}, b: {}}", {});
  run.sequences(50);
  CHECK(run.search().timers_too_long().size() == 1);
}

}  // namespace
}  // namespace misstep
