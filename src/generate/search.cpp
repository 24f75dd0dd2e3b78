#include "misstep/generate/search.hpp"

#include <algorithm>

#include "explorer.hpp"
#include "priors.hpp"
#include "probe.hpp"

namespace misstep {
namespace {

constexpr double interrupts_a_race = 0.6;  // in steps, under the default mix

}  // namespace

Territory::Territory(const Model& its_model, Abilities its_abilities, std::uint64_t seed)
    : model(its_model),
      abilities(std::move(its_abilities)),
      dice(seed),
      layout(model),
      experience(model, layout, abilities, seed),
      claims(item_count(model)),
      hidden_targets(layout, abilities.visibility),
      space(std::make_shared<StateSpace>(model)),
      latencies(item_count(model)),
      rambled(item_count(model)) {}

std::shared_ptr<StateSpace> Territory::current_space() {
  if (is_overgrown(*space)) space = std::make_shared<StateSpace>(model);
  return space;
}

// Plain steps find most faults for the fewest requests, so races and interrupts start with a trickle, and get
// their full share once every cell could have been tried several times.
double Territory::steps_owed_to(Step::Kind kind) const {
  if (kind == Step::Kind::wait) {  // these start first, since they take time and hardly any requests
    const auto timers = static_cast<double>(model.timers.size());
    return timers > 0 ? abilities.mix.wait * (0.4 * explored_steps + 10 * timers) - waits.steps : 0;
  }
  const double weight = kind == Step::Kind::race ? abilities.mix.race : abilities.mix.interrupt;
  const double head_start = prior::plain_passes * static_cast<double>(layout.items().size());
  double share =
      0.01 * std::max(0.0, explored_steps - 100) + 0.2 * std::max(0.0, explored_steps - head_start);
  if (weight > 1) share = std::max(share, 0.2 * explored_steps + 10);  // who asks for more gets it at once
  return kind == Step::Kind::race ? weight * share - races.steps
                                  : interrupts_a_race * weight * share - interrupts.steps;
}

Search::Search(const Model& model, Abilities abilities, std::uint64_t seed)
    : territory_(std::make_unique<Territory>(model, std::move(abilities), seed)) {}

Search::~Search() = default;

std::unique_ptr<StepSource> Search::next_sequence(Duration time_left) {
  Territory& territory = *territory_;
  struct Kind {
    Step::Kind of_step;
    Rounds* rounds;
    std::unique_ptr<Probe> (*make)(Territory&, Duration);
  };
  std::array<Kind, 3> kinds{{
      {Step::Kind::wait, &territory.waits, make_timer_probe},
      {Step::Kind::race, &territory.races, make_race_probe},
      {Step::Kind::interrupt, &territory.interrupts, make_interrupt_probe},
  }};
  // Places come free slowly, so both may be behind for good; then they share what there is.
  const Mix& mix = territory.abilities.mix;
  if (territory.interrupts.steps * mix.race < interrupts_a_race * territory.races.steps * mix.interrupt)
    std::swap(kinds[1], kinds[2]);
  for (const Kind& kind : kinds) {
    if (territory.steps_owed_to(kind.of_step) <= 0) continue;
    std::unique_ptr<Probe> probe = kind.make(territory, time_left);
    // A search that finds no target is not made again for a while.
    kind.rounds->steps += probe->has_target() ? 1 + territory.abilities.sequence_cost : 200;
    if (probe->has_target()) return probe;
  }
  return std::make_unique<Explorer>(territory, time_left);
}

void Search::avoid(Cause cause) {
  if (std::ranges::count(territory_->avoided, cause) == 0) territory_->avoided.push_back(std::move(cause));
}

std::vector<TimerId> Search::timers_too_long() const {
  return {territory_->too_long.begin(), territory_->too_long.end()};
}

}  // namespace misstep
