#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "misstep/model/state_space.hpp"

namespace misstep {

enum class VertexId : std::uint32_t {};

struct Arc {
  VertexId from{};
  VertexId to{};
  const Edge* edge = nullptr;
  Duration wait{};  // for a timer
  bool certain = true;

  bool is_valid() const { return edge->effect == Effect::accept; }
  // Whether a test can go on from it, and has got somewhere.
  bool travels() const { return edge->effect != Effect::unclear && to != from; }
  // A test should not depend on the system's free choice, nor send more invalid events than it must.
  std::size_t cost() const { return (certain ? 1 : 1000) + (is_valid() ? 0 : 100); }
};

struct Walk {
  VertexId from{};
  std::vector<const Arc*> arcs;

  VertexId end() const { return arcs.empty() ? from : arcs.back()->to; }
};

// The state space as a test can walk it: calls take no time, so only the timer that is due first can fire.
// It is explored from the start, nearest first, up to a bound.
class Graph {
 public:
  explicit Graph(const Model& model);

  const Model& model() const { return space_.model(); }
  std::size_t size() const { return vertices_.size(); }
  std::span<const VertexId> starts() const { return starts_; }
  std::span<const VertexId> nearest_first() const { return explored_; }
  bool is_complete() const { return explored_.size() == size() && faults_.empty(); }
  // Expressions that could not be evaluated on the way.
  const std::vector<Diagnostic>& faults() const { return faults_; }

  // One for each outcome; calls that differ only in their arguments are in `variants`.
  std::span<const Arc> arcs(VertexId vertex) const { return at(vertex).arcs; }
  std::span<const Arc> variants(VertexId vertex) const { return at(vertex).variants; }
  const Configuration& configuration(VertexId vertex) const { return space_.configuration(at(vertex).node); }
  StateId source(const Arc& arc) const { return configuration(arc.from).states[arc.edge->call.entity]; }
  StateId target(const Arc& arc) const { return configuration(arc.to).states[arc.edge->call.entity]; }

  std::size_t cost(VertexId vertex) const { return at(vertex).cost; }
  Walk access(VertexId vertex) const;  // the cheapest walk from a start

 private:
  struct Clock {
    Duration left{};
    EntityId entity{};
    TimerId timer{};

    auto operator<=>(const Clock&) const = default;
  };
  using Clocks = std::vector<Clock>;  // the soonest first

  struct Vertex {
    NodeId node{};
    Clocks clocks;
    std::vector<Arc> arcs, variants;
    const Arc* reached_by = nullptr;
    std::size_t cost = SIZE_MAX;
  };

  const Vertex& at(VertexId vertex) const { return vertices_[index_of(vertex)]; }
  VertexId vertex_of(NodeId node, Clocks clocks);
  VertexId start_vertex(NodeId node);
  void explore();
  void expand(VertexId id);
  std::optional<Arc> arc_for(VertexId from, const Edge& edge, std::optional<Duration> due);
  Clocks clocks_after(const Vertex& from, const Edge& edge, Duration wait) const;

  StateSpace space_;
  std::deque<Vertex> vertices_;
  std::map<std::pair<NodeId, Clocks>, VertexId> ids_;
  std::vector<VertexId> starts_, explored_;
  std::vector<Diagnostic> faults_;
  std::size_t arc_count_ = 0;
};

}  // namespace misstep
