#pragma once

#include "misstep/model/failure.hpp"
#include "observations.hpp"

namespace misstep {

struct Suspect {
  Explanation explanation;
  double chance = 0;
};

// The explanations that fit all that has been seen, and at long odds those that fit only the short runs.
struct Lineup {
  std::vector<Suspect> suspects;  // the likeliest first; of the very unlikely, a few stand for all
  double doubt = 1;               // the chance that luck, or a cause of some other kind, is at work instead
};

// `failure` is among `evidence`, and is of this `kind`.
Lineup line_up(Repertoire& repertoire, const Visibility& visibility, std::span<const Observation> evidence,
               const Walk& failure, FaultKind kind);

}  // namespace misstep
