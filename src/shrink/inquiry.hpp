#pragma once

#include "explanation.hpp"
#include "gate.hpp"

namespace misstep {

// Narrows down the explanations of a plain failure, by the runs that tell the most for their length, until
// the best sequence is the shortest that any of those still standing would allow.
class Inquiry {
 public:
  Inquiry(Navigator& navigator, Gate& gate, const ShrinkOptions& options);

  Task<> run();
  // The likeliest explanation that fits all that has been seen.
  const Explanation* verdict();

 private:
  struct Suspect {
    Explanation explanation;
    std::optional<Steps> shortest;  // where that beats the best
  };

  void round_up();
  bool fits(const Explanation& explanation, std::size_t first_evidence);
  void weigh_new_evidence();
  std::vector<Steps> splitting_candidates();
  std::vector<Steps> next_candidates();
  bool improves(const Suspect& suspect) const;

  Navigator& navigator_;
  Gate& gate_;
  const ShrinkOptions& options_;
  Reasoner reasoner_;
  std::vector<std::pair<Route, bool>> evidence_;  // with whether it failed
  std::size_t trials_weighed_ = 0;
  std::vector<Suspect> suspects_;
};

}  // namespace misstep
