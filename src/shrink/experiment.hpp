#pragma once

#include <functional>

#include "suspects.hpp"

namespace misstep {

// A suspect, with the sequence to report if it is right.
struct Lead {
  Suspect suspect;
  Walk shortest;  // empty where that is the best so far
};

struct Brief {
  std::vector<Lead> leads;
  Walk failure;  // the best so far
  std::function<bool(const Walk&)> is_untried;
  std::function<bool(const Act&)> is_risky;  // another fault may be in the way there
  std::size_t wanted = 1;
};

// The runs that tell the most about which sequence is the shortest, for the requests that they are likely to
// take; the best first. A run stops where it fails, so one long run can answer many questions, and need be no
// candidate itself.
std::vector<Walk> design_experiments(Repertoire& repertoire, Reasoner& reasoner, Brief brief);

}  // namespace misstep
