#include <cstdlib>

#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "correct_system.hpp"
#include "misstep/campaign/abilities.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep::simulation {
namespace {

using random_table::Dice;
using random_table::RandomTable;

// Far more races, interrupts and waits in a row than the search would choose.
class WildSteps final : public StepSource {
 public:
  WildSteps(Dice& dice, const RandomTable& table, Duration pace)
      : dice_(dice), table_(table), pace_(pace), left_(2 + dice.below(8)) {}

  std::optional<Step> next(const Situation& situation) override {
    if (left_-- == 0) return std::nullopt;
    Step step{.kind = static_cast<Step::Kind>(std::max(0, dice_.below(5) - 1))};
    if (step.kind == Step::Kind::wait) return Step::wait(wait_length(situation));
    const int calls = step.kind == Step::Kind::race ? dice_.pick<int>({2, 2, 2, 3, 4}) : 1;
    for (int made = 0; made < calls; ++made) {
      Call& call = step.calls.emplace_back(Call{static_cast<EventId>(dice_.below(RandomTable::events)),
                                                static_cast<EntityId>(dice_.below(table_.entities)),
                                                {}});
      if (call.event == EventId{}) call.arguments.emplace_back(dice_.below(3));
    }
    if (step.kind != Step::Kind::call) step.delay = pace_ * dice_.below(5) / 2;
    if (step.kind == Step::Kind::interrupt) step.interrupt = static_cast<Interrupt>(dice_.below(3));
    return step;
  }

 private:
  Duration wait_length(const Situation& situation) {
    if (situation.timers.empty() || dice_.one_in(3)) return 100ms * (1 + dice_.below(30));
    const RunningTimer timer = dice_.pick(situation.timers);
    const Duration edge = (dice_.one_in(2) ? timer.earliest : timer.latest) + 1ms * (dice_.below(3) - 1);
    return std::max(1ms, std::chrono::round<std::chrono::milliseconds>(edge));
  }

  Dice& dice_;
  const RandomTable& table_;
  Duration pace_;
  int left_;
};

// The search's own sequences grow without end.
class FirstSteps final : public StepSource {
 public:
  explicit FirstSteps(std::unique_ptr<StepSource> source) : source_(std::move(source)) {}

  std::optional<Step> next(const Situation& situation) override {
    return left_-- > 0 ? source_->next(situation) : std::nullopt;
  }
  void judged(const Step& step, const Situation& situation) override { source_->judged(step, situation); }

 private:
  std::unique_ptr<StepSource> source_;
  int left_ = 20;
};

struct Tally {
  std::size_t models = 0;
  std::size_t sequences = 0;
  std::size_t inconclusive = 0;
  std::size_t requests = 0;
  std::array<std::size_t, 4> steps{};  // by kind
  std::vector<std::string> alarms;
};

std::string story_of(const Model& model, const Trace& trace) {
  std::string story = fmt::format("{}: expected {}; got {}\n", to_text(trace.failure->signature.kind),
                                  trace.failure->expected, trace.failure->actual);
  for (const StepRecord& record : trace.records) {
    story += describe(model, record.step) + "\n";
    for (const auto& [role, call, request, reply, told] : record.exchanges) {
      story += fmt::format("  {} to {}: {} {} {}\n", to_text(reply.sent - trace.began),
                           to_text(reply.received - trace.began), request.url, reply.status, reply.body);
    }
  }
  return story;
}

// One random table under random conditions. The system follows `table`, or another one where it `is_wrong`.
class Proving {
 public:
  Proving(std::uint64_t seed, bool is_wrong, Tally& tally)
      : dice_(seed),
        table_(dice_, true),
        followed_(is_wrong ? other_than(table_) : table_),
        conditions_(dice_),
        tally_(tally),
        text_("model: " + table_.yaml() + conditions_.yaml()),
        config_(config_from(text_)),
        system_(loop_, followed_, conditions_, dice_),
        network_(
            loop_, [this](const Visit& visit) { return system_.answer(visit); }, seed),
        executor_(loop_, config_, {&network_, nullptr}),
        search_(*config_.model, abilities_of(config_), seed) {
    network_.most_delay = conditions_.pace;
  }

  void run(std::size_t sequences) {
    left_ = sequences;
    std::vector<Task<>> jobs;
    while (jobs.size() < 2) jobs.push_back(work());
    loop_.run(when_all(std::move(jobs)));
    ++tally_.models;
    tally_.requests += executor_.link().requests();
  }

 private:
  static RandomTable other_than(RandomTable table) {
    table.rows.front().cells[1].clear();  // which is never empty
    return table;
  }

  Task<> work() {
    while (left_ > 0) {
      FirstSteps source(--left_ % 4 == 0 ? search_.next_sequence(1min)
                                         : std::make_unique<WildSteps>(dice_, table_, conditions_.pace));
      const Trace trace = co_await executor_.run(source);
      tally_.sequences += trace.records.empty() ? 0 : 1;
      tally_.inconclusive += !trace.records.empty() && trace.ending == Trace::Ending::inconclusive ? 1 : 0;
      for (const StepRecord& record : trace.records) ++tally_.steps.at(index_of(record.step.kind));
      if (trace.failure) tally_.alarms.push_back(text_ + story_of(*config_.model, trace));
    }
  }

  Dice dice_;
  RandomTable table_;
  RandomTable followed_;
  Conditions conditions_;
  Tally& tally_;
  std::string text_;
  Config config_;
  SimulatedLoop loop_;
  CorrectSystem system_;
  Network network_;
  Executor executor_;
  Search search_;
  std::size_t left_ = 0;
};

}  // namespace

TEST_CASE("a correct system never gives a finding") {
  constexpr std::size_t cases = 100;  // of RapidCheck
  constexpr std::size_t most_for_a_model = 40;
  const char* asked = std::getenv("MISSTEP_SEQUENCES");
  const std::size_t for_a_case = (asked != nullptr ? std::stoul(asked) : 1000) / cases;
  Tally tally;
  const bool held = rc::check([&] {
    const std::uint64_t seed = *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    for (std::size_t done = 0; done < for_a_case; done += most_for_a_model) {
      Proving(seed + done, false, tally).run(std::min(most_for_a_model, for_a_case - done));
      if (!tally.alarms.empty()) RC_FAIL(tally.alarms.front());
    }
  });
  fmt::print(
      "{} models, {} sequences ({} inconclusive), {} requests: {} calls, {} waits, {} interrupts, {} races\n",
      tally.models, tally.sequences, tally.inconclusive, tally.requests, tally.steps[0], tally.steps[1],
      tally.steps[2], tally.steps[3]);
  REQUIRE(held);
  CHECK(tally.inconclusive < tally.sequences / 10);  // silence is not bought by giving up
}

TEST_CASE("the same system with one cell wrong does give findings") {
  int caught = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Tally tally;
    Proving(seed, true, tally).run(8);
    caught += tally.alarms.empty() ? 0 : 1;
  }
  CHECK(caught >= 6);
}

}  // namespace misstep::simulation
