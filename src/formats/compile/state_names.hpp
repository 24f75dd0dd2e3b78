#pragma once

#include <string>
#include <unordered_map>

#include "hierarchy.hpp"

namespace misstep {

// Names the states of the flat model: "paid", "charging + lid open", "off (from rinsing)".
class StateNamer {
 public:
  StateNamer(const Chart& chart, const Hierarchy& hierarchy);

  // A state with a name that no earlier one has, its aliases and its location.
  State state_for(const Standing& standing);

 private:
  std::string label(PlaceId place) const;

  const Chart& chart_;
  const Hierarchy& hierarchy_;
  std::unordered_map<std::string, std::size_t> written_, given_;
};

}  // namespace misstep
