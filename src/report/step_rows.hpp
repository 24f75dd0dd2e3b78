#pragma once

#include <span>
#include <string>
#include <vector>

#include "misstep/report/result.hpp"

namespace misstep {

// A line in a finding's list of steps: one step, a loop, or a stretch that is left out.
struct StepRow {
  std::span<const StepEvidence> steps;
  std::string numbers;  // "4", "2–25"
  std::string text;     // "pay", "(review, start) × 12"
  std::string move;     // "created → paid"
  bool fails = false;
};

// At most `most` rows, which is at least 4. The failing step has the last one to itself.
std::vector<StepRow> step_rows(const Finding& finding, std::size_t most);

}  // namespace misstep
