#include "observations.hpp"

namespace misstep {

// The latest runs are the shortest, and were made to tell explanations apart.
std::optional<Misfit> misfit_of(Reasoner& reasoner, const Explanation& explanation,
                                std::span<const Observation> runs) {
  for (const Observation& run : runs | std::views::reverse) {
    const std::size_t steps = reasoner.steps_to_fail(explanation, run.walk);
    if (steps != (run.failed ? run.walk.size() : 0)) return Misfit{steps > 0 ? run.walk[steps - 1] : nullptr};
  }
  return std::nullopt;
}

// By Laplace's rule of succession.
double chance_by_luck(std::span<const Observation> runs, const Filter& cell) {
  constexpr double in_another_cell = 0.02;
  double chance = 1;
  double passes = 0;
  double failures = 0;
  for (const Observation& run : runs) {
    for (const Act* const& act : run.walk) {
      const bool failed = run.failed && &act == &run.walk.back();
      if (cell.matches(*act)) {
        const double alike = failed ? ++failures : ++passes;
        chance *= alike / (passes + failures + 1);
      } else if (failed) {
        chance *= in_another_cell;
      }
    }
  }
  return chance;
}

}  // namespace misstep
