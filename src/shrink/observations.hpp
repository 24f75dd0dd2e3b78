#pragma once

#include "explanation.hpp"

namespace misstep {

// One run. If it failed, it did so at its last step.
struct Observation {
  Walk walk;
  bool failed = false;
};

struct Misfit {
  const Act* passed = nullptr;  // where it should have failed; null where a failure is not accounted for
};

// Nothing where the explanation accounts for every run.
std::optional<Misfit> misfit_of(Reasoner& reasoner, const Explanation& explanation,
                                std::span<const Observation> runs);

// The chance of these runs if steps like `cell` fail at random, at a rate that could be any.
double chance_by_luck(std::span<const Observation> runs, const Filter& cell);

}  // namespace misstep
