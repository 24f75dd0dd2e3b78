#pragma once

#include <vector>

#include "explanation.hpp"

namespace misstep {

struct LikelyFilter {
  Filter filter;
  double odds = 0;
};

// How likely each part of an explanation is taken to be, before anything has been seen. A share is divided
// among all that the model offers, so an explanation that names less is the likelier one. The shares are
// loose; bench/mutants measures what a change does.
class Odds {
 public:
  explicit Odds(const Model& model);

  static double of(Explanation::Kind kind);
  // Beside heeding every step.
  static double of_heeding(Act::Marks sort) { return sort == Act::accepted ? 0.5 : 0.25; }
  // That it is luck, or a cause that no explanation describes.
  static constexpr double unexplained = 0.03;
  // Beside fitting every run.
  static constexpr double fitting_only_short_runs = 0.0003;
  // Beside the usual, that causes in order are events, wherever they are sent.
  static constexpr double in_any_states = 3;
  static constexpr double sparing_one = 0.1;
  static constexpr double sparing_another = 0.35;

  // The ways to describe an act, as the step that fails, and as a step that leads up to it. The first is its
  // own cell.
  std::vector<LikelyFilter> as_target(const Act& act) const;
  std::vector<LikelyFilter> as_cause(const Act& act) const;
  // Beside the usual, that steps like `target`, of which `act` is one, go wrong whatever came before.
  static double of_always(const Filter& target, const Act& act);
  // That the threshold for `counted` lies from `low` to `high`.
  static double of_times(const Explanation& explanation, std::uint32_t low, std::uint32_t high);

  double states() const { return states_; }
  double events() const { return events_; }
  double arrows_a_state() const { return std::max(1.0, arrows_ / states_); }

 private:
  double peers_of(const Act& act) const { return act.verdict() == Act::accepted ? arrows_ : blanks_; }

  double states_;
  double events_;
  double arrows_;
  double blanks_;
  bool has_more_than_a_state_;
};

}  // namespace misstep
