#pragma once

#include <span>
#include <string>
#include <vector>

#include "misstep/report/result.hpp"

namespace misstep {

// Views for diagram.svg. Each is null where there is nothing to draw, or no means.
struct Diagrams {
  Value whole;
  std::string why_none;      // of the whole
  std::vector<Value> paths;  // for each finding: its path, among the states around it
};

Diagrams diagrams_of(const Table& table, std::span<const Finding> findings);

}  // namespace misstep
