#pragma once

#include <span>
#include <vector>

#include "misstep/model/breadth_first.hpp"

namespace misstep {

// Where one step takes the model. For a race, an interrupt or a wait, that is one of the ways in which it may
// go.
struct Leg {
  NodeId from{};
  Edge edge;
};
using Route = std::vector<Leg>;

// Walks steps through the model, and finds short ways between its nodes.
class Navigator {
 public:
  explicit Navigator(const Model& model) : model_(model), space_(model) {}

  const Model& model() const { return model_; }
  StateSpace& space() { return space_; }

  // Where a step may go several ways, `states` tells which one it went.
  Route route_of(std::span<const Step> steps, std::span<const StateId> states = {});
  Leg leg_of(NodeId from, const Call& call, std::optional<StateId> then_in = std::nullopt);
  Steps steps_of(NodeId from, std::span<const Edge* const> path);

  // The steps at `kept`, in order, each reached from the one before by a shortest way. Nothing where there is
  // none.
  std::optional<Steps> stitched(std::span<const Step> steps, const Route& route,
                                std::span<const std::size_t> kept);
  // Shortest ways from the start that end with `item`, with any arguments that lead to it.
  std::vector<Steps> ways_through(NodeId start, ItemId item, std::size_t most);

 private:
  Leg leg_of_wait(NodeId from, Duration length, Duration& waited);
  const std::optional<Path>& way_between(NodeId from, NodeId to);

  const Model& model_;
  StateSpace space_;
  std::unordered_map<std::uint64_t, std::optional<Path>> ways_;
};

}  // namespace misstep
