#pragma once

#include "experiment.hpp"
#include "gate.hpp"

namespace misstep {

// Narrows down the explanations of a plain failure, until the best sequence is the shortest that nearly all
// of those still standing would allow.
class Inquiry {
 public:
  Inquiry(Navigator& navigator, Gate& gate, const ShrinkOptions& options);

  // Gives the chance that a shorter sequence exists all the same.
  Task<double> run();
  // For the best sequence, from all that has been seen; empty where it is not plain.
  const Lineup& lineup();
  // Whether that is likely enough to be worth another run.
  bool may_be_luck();

 private:
  struct Answer {
    Reasoner::Shortest shortest;
    std::size_t effort = 0;  // that its search was allowed
  };

  const Reasoner::Shortest& shortest_for(const Suspect& suspect);
  double negligible_chance() const;
  bool is_foreseen(const Trial& trial);
  bool is_risky(const Act& act) const;

  Navigator& navigator_;
  Gate& gate_;
  const ShrinkOptions& options_;
  Repertoire repertoire_;
  Reasoner reasoner_;
  std::vector<Observation> evidence_;
  std::size_t trials_observed_ = 0;
  Walk failure_;  // the best sequence, as of `lineup_`
  Lineup lineup_;
  std::unordered_map<std::uint64_t, Answer> answers_;  // by the explanation's hash
};

}  // namespace misstep
