#pragma once

#include <algorithm>
#include <vector>

#include "misstep/model/machine.hpp"

namespace misstep {

// The value that a request took a variable to have. The model does not say what becomes of a request that
// meets another.
struct Premise {
  std::size_t position = 0;
  Value value;
};
using Premises = std::vector<Premise>;

inline bool are_certain(const Premises& premises, const Configuration& configuration) {
  return std::ranges::all_of(premises, [&](const Premise& premise) {
    return configuration.values[premise.position] == premise.value &&
           !configuration.is_unsettled(premise.position);
  });
}

}  // namespace misstep
