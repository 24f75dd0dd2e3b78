#pragma once

#include "learn/simulated_system.hpp"

namespace misstep::testing {

// Angluin's L* for Mealy machines, which adds each suffix of a counterexample as a column, checked by
// Chow's W method for one extra state. A query costs its inputs and two requests for a fresh entity,
// and nothing where it is a prefix of an earlier one.
Lesson learn_by_baseline(const Machine& machine);

}  // namespace misstep::testing
