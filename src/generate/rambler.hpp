#pragma once

#include "walker.hpp"

namespace misstep {

// Chooses steps for faults of kinds that the priors lack. All that can be said of such a fault is that some
// cell is wrong after some history, so it tries every cell equally often, each time after another history.
class Rambler {
 public:
  // Each sequence has habits of its own, since an even mix would hardly ever have much, or none, of anything.
  Rambler(Territory& territory, const Walker& walker);

  // Empty where the sequence is to end.
  Path next_leg(NodeId from);

 private:
  bool is_open(NodeId node, const Edge& edge) const;
  Path way_to_least_tried(NodeId from) const;
  const Edge* any_stay(NodeId node) const;
  const Edge* any_move(NodeId node) const;
  void linger(NodeId node, double chance, Path& leg) const;

  Territory& territory_;
  const Walker& walker_;
  std::size_t steps_left_;
  // The chances of another step that stays, of its being the same one again, and of a turn off the way.
  double lingering_;
  double repeating_;
  double straying_;
  std::vector<bool>
      shunned_;  // by event: sent only as the goal of a leg, since it might clear a fault's cause
};

}  // namespace misstep
