#include "misstep/generate/search.hpp"

#include <algorithm>

#include "explorer.hpp"
#include "priors.hpp"
#include "probe.hpp"

namespace misstep {
namespace {

// Plain steps find most faults for the fewest requests, so races and interrupts start with a trickle, and get
// their full share once every cell could have been tried several times.
double steps_allowed(const Territory& territory, double weight) {
  const double head_start = prior::plain_passes * static_cast<double>(territory.layout.items().size());
  const double steps = territory.explored_steps;
  const double share = 0.01 * std::max(0.0, steps - 100) + 0.2 * std::max(0.0, steps - head_start);
  return weight *
         (weight > 1 ? std::max(share, 0.2 * steps + 10) : share);  // who asks for more gets it at once
}

}  // namespace

Territory::Territory(const Model& its_model, Abilities its_abilities, std::uint64_t seed)
    : model(its_model),
      abilities(std::move(its_abilities)),
      dice(seed),
      layout(model),
      experience(model, layout, abilities, seed),
      hidden_targets(layout, abilities.visibility),
      space(std::make_shared<StateSpace>(model)),
      latencies(item_count(model)) {}

std::shared_ptr<StateSpace> Territory::current_space() {
  if (is_overgrown(*space)) space = std::make_shared<StateSpace>(model);
  return space;
}

Search::Search(const Model& model, Abilities abilities, std::uint64_t seed)
    : territory_(std::make_unique<Territory>(model, std::move(abilities), seed)) {}

Search::~Search() = default;

std::unique_ptr<StepSource> Search::next_sequence(Duration time_left) {
  Territory& territory = *territory_;
  const Mix& mix = territory.abilities.mix;
  struct Kind {
    Rounds& rounds;
    double steps_allowed;
    std::unique_ptr<Probe> (*make)(Territory&, Duration);
  };
  // Waits start first, since they take time and hardly any requests.
  const double timers = static_cast<double>(territory.model.timers.size());
  std::array<Kind, 3> kinds{{
      {territory.waits, timers > 0 ? mix.wait * (0.4 * territory.explored_steps + 10 * timers) : 0,
       make_timer_probe},
      {territory.races, steps_allowed(territory, mix.race), make_race_probe},
      {territory.interrupts, 0.6 * steps_allowed(territory, mix.interrupt), make_interrupt_probe},
  }};
  for (const Kind& kind : kinds) {
    if (kind.rounds.steps >= kind.steps_allowed) continue;
    std::unique_ptr<Probe> probe = kind.make(territory, time_left);
    // A search that finds no target is not made again for a while.
    kind.rounds.steps += probe->has_target() ? 1 + territory.abilities.sequence_cost : 200;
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
