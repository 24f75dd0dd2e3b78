#pragma once

#include "observations.hpp"

namespace misstep {

// An adaptive distinguishing sequence: sends what best tells which of some known states an entity was in,
// and chooses again after each response.
class Identification {
 public:
  Identification(const Observations& observations, std::size_t inputs, std::vector<PointId> candidates)
      : observations_(observations), inputs_(inputs), candidates_(std::move(candidates)) {}

  // Nothing once no input is known to tell the remaining candidates apart.
  std::optional<InputId> next(PointId here);

 private:
  void follow_response(PointId from, InputId input);
  std::size_t pairs_told_apart(InputId input) const;
  std::optional<InputId> best_input() const;

  const Observations& observations_;
  std::size_t inputs_;
  std::vector<PointId> candidates_;  // where each would be by now
  std::optional<std::pair<PointId, InputId>> sent_;
};

}  // namespace misstep
