#pragma once

#include <deque>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "misstep/model/machine.hpp"

namespace misstep {

enum class NodeId : std::uint32_t {};

// A thing to cover: a transition, or the refusal of a cell in which no alternative holds.
enum class ItemId : std::uint32_t {};

inline std::size_t item_count(const Model& model) {
  return model.transitions.size() + model.cells.size();
}
inline ItemId item_of(const Model& model, const Transition& transition) {
  return static_cast<ItemId>(&transition - model.transitions.data());
}
inline ItemId refusal_item(const Model& model, StateId state, EventId event) {
  return static_cast<ItemId>(model.transitions.size() + model.cell_index(state, event));
}
// Null for a refusal item.
inline const Transition* transition_of(const Model& model, ItemId item) {
  return index_of(item) < model.transitions.size() ? &model.transitions[static_cast<TransitionId>(item)]
                                                   : nullptr;
}

// Of an item that is no timer's.
inline std::size_t cell_of_item(const Model& model, ItemId item) {
  const Transition* transition = transition_of(model, item);
  return transition != nullptr ? model.cell_index(transition->from, *transition->event)
                               : index_of(item) - model.transitions.size();
}

// One move from a configuration: a call with one of its outcomes, or a timer firing.
struct Edge {
  NodeId to{};  // after the transition's `then`
  ItemId item{};
  Effect effect = Effect::accept;  // never `skip`: a call that may be skipped has no edge
  bool certain = true;             // the same step has no other outcome
  std::optional<TimerId> timer;    // where set, only the entity of `call` counts
  Call call;
  std::size_t output = 0;  // a hash of the one output that is allowed; 0 where there is no such one
};

inline std::size_t output_hash(const Successor& way) {
  return way.outputs.size() == 1 ? way.outputs.front().hash() | 1U : 0;
}

// The graph of a model's configurations, with boundary values for arguments. It is built as it is walked,
// since variables can make it endless: whoever walks it sets a bound.
class StateSpace {
 public:
  // `most_calls` bounds the combinations of one event's arguments.
  explicit StateSpace(const Model& model, std::size_t most_calls = 256);

  const Model& model() const { return model_; }
  std::span<const NodeId> starts() const { return starts_; }
  std::size_t size() const { return nodes_.size(); }

  NodeId node_of(const Configuration& configuration);
  const Configuration& configuration(NodeId node) const { return nodes_[index_of(node)].configuration; }
  // By entity, then event, with timers last. The edges stay where they are as the graph grows.
  std::span<const Edge> edges(NodeId node);

  // Those of its edges that are not refusals which leave the node as it is: few, in most tables.
  std::span<const Edge* const> moves(NodeId node);
  // The edge that the call takes, or the first of them; null where the call is not among the node's own.
  const Edge* edge_of(NodeId node, const Call& call);

  // The step that takes an edge: its call, or a wait of the timer's whole length.
  Step step_of(NodeId from, const Edge& edge) const;
  Steps steps_of(NodeId from, std::span<const Edge* const> path) const;

 private:
  struct Node {
    Configuration configuration;
    std::vector<Edge> edges;
    std::vector<const Edge*> moves;
    bool expanded = false;
  };
  struct Hash {
    std::size_t operator()(const Configuration& configuration) const { return configuration.hash(); }
  };

  void add_call_edges(Node& node, const Call& call);
  void add_timer_edges(Node& node, EntityId entity);

  const Model& model_;
  std::size_t most_calls_;
  std::deque<Node> nodes_;
  std::unordered_map<Configuration, NodeId, Hash> ids_;
  std::vector<NodeId> starts_;
};

}  // namespace misstep
