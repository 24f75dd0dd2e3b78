#pragma once

#include <vector>

#include "misstep/model/machine.hpp"

namespace misstep {

// Calls of one event that are worth trying in `configuration`: each listed value, the ends of each range,
// and the values at and beside every comparison in the cell's guards, given the variables' present values.
// Simplest first, at least one, and at most `most`. Computed arguments are left null.
std::vector<Call> boundary_calls(const Model& model, const Configuration& configuration, EntityId entity,
                                 EventId event, std::size_t most = 256);

}  // namespace misstep
