#pragma once

#include <functional>

#include "territory.hpp"

namespace misstep {

// What every kind of sequence needs: where it stands in the graph, and which edges are open to it.
class Walker : public StepSource {
 public:
  Walker(Territory& territory, Duration time_left);

  void judged(const Step& step, const Situation& situation) override;
  bool declined(const Step& step) override;

  bool may_take(NodeId from, const Edge& edge) const;
  // In steps.
  double cost_of(NodeId from, const Edge& edge) const;
  StateSpace& space() const { return *space_; }

 protected:
  // Finds the node that the situation is at. False where that is not where the last edge should have led.
  bool locate(const Situation& situation);
  // True where it has moved to a fresh graph, in which earlier nodes and edges mean nothing.
  bool leave_overgrown_space(const Situation& situation);
  NodeId node() const { return node_; }
  // The step for an edge from the present node.
  Step take(const Edge& edge, const Situation& situation);
  // A shortest way that ends with a wanted edge; empty where there is none.
  Path way_to(NodeId from, const std::function<bool(NodeId, const Edge&)>& wanted) const;
  bool is_avoided(ItemId item, Step::Kind kind) const;

  Territory& territory_;

 private:
  Duration real_length(NodeId from, const Edge& edge) const;

  std::shared_ptr<StateSpace> space_;
  NodeId node_{};
  Duration time_left_;
  bool steers_round_;
  std::vector<std::size_t> progress_;  // through the lead-up of each avoided cause
  std::vector<EventId> declined_;
};

// Long enough that the timer must have fired, even in a replay that reaches the wait a little sooner.
Duration wait_past(const RunningTimer& timer);

const RunningTimer* find_timer(const Situation& situation, const Edge& edge);

}  // namespace misstep
