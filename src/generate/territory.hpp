#pragma once

#include <memory>
#include <set>
#include <vector>

#include "dice.hpp"
#include "experience.hpp"
#include "itinerary.hpp"
#include "shadows.hpp"

namespace misstep {

// How often each item has been raced, interrupted or timed. A round ends when none that can be reached lags
// behind.
struct Rounds {
  Indexed<ItemId, std::uint32_t> done;
  std::uint32_t round = 1;
  double steps = 0;  // spent on this kind
};

// What the sequences of one search share.
struct Territory {
  Territory(const Model& its_model, Abilities its_abilities, std::uint64_t seed);

  // The graph of a model with variables grows without end, so it is begun afresh now and then.
  // A sequence keeps the one that it is walking.
  bool is_overgrown(const StateSpace& grown) const { return grown.size() > 2 * most_nodes_searched(model); }
  std::shared_ptr<StateSpace> current_space();

  // How far the probes of this kind lag behind their share of the steps.
  double steps_owed_to(Step::Kind kind) const;

  const Model& model;
  Abilities abilities;
  Dice dice;
  Layout layout;
  Experience experience;
  Claims claims;
  HiddenTargets hidden_targets;
  std::shared_ptr<StateSpace> space;

  std::vector<Cause> avoided;
  std::set<TimerId> too_long;
  Indexed<ItemId, Duration> latencies;  // as last measured
  Duration usual_latency{};

  Indexed<ItemId, std::uint32_t> rambled;  // how often ramblers have taken each

  double explored_steps = 0;
  double rambled_steps = 0;  // of those
  // The gain for each step that the best journey gave when one was last looked for, from a fresh entity and
  // from afar. Gains only shrink, so whatever beats these needs no search.
  double fresh_rate = 1e9;
  double far_rate = 1e9;
  Rounds races, interrupts, waits;
};

}  // namespace misstep
