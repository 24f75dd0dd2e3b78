#include "graph.hpp"

#include <algorithm>
#include <queue>
#include <set>

namespace misstep {
namespace {

// Variables can make the graph endless. These bound what they add to the table's own states and cells.
constexpr std::size_t most_further_vertices = 20'000;
constexpr std::size_t most_further_arcs = 1'000'000;

// A decision table has one configuration, and so can afford far more combinations of its conditions.
std::size_t most_calls(const Model& model) {
  constexpr std::size_t usual = 256;
  constexpr std::size_t most_guard_tests = 4'194'304;
  if (model.states.size() > 1 || !model.variables.empty()) return usual;
  return std::clamp(most_guard_tests / std::max<std::size_t>(model.transitions.size(), 1), usual,
                    usual * usual);
}

}  // namespace

Graph::Graph(const Model& model) : space_(model, most_calls(model)) {
  for (const NodeId node : space_.starts()) starts_.push_back(start_vertex(node));
  explore();
}

VertexId Graph::vertex_of(NodeId node, Clocks clocks) {
  std::ranges::sort(clocks);
  const auto [found, is_new] = ids_.try_emplace({node, clocks}, static_cast<VertexId>(size()));
  if (is_new) vertices_.push_back({.node = node, .clocks = std::move(clocks)});
  return found->second;
}

VertexId Graph::start_vertex(NodeId node) {
  const Configuration& start = space_.configuration(node);
  Clocks clocks;
  for (const EntityId entity : start.states.ids()) {
    for (const StateTimer& running : model().states[start.states[entity]].timers) {
      clocks.push_back({timer_length(model(), start, entity, running.timer), entity, running.timer});
    }
  }
  return vertex_of(node, std::move(clocks));
}

void Graph::explore() {
  using Entry = std::pair<std::size_t, VertexId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const VertexId start : starts_) {
    if (std::exchange(vertices_[index_of(start)].cost, 0) != 0) queue.emplace(0, start);
  }
  const std::size_t most_vertices = model().states.size() + most_further_vertices;
  const std::size_t most_arcs = model().cells.size() + model().transitions.size() + most_further_arcs;
  while (!queue.empty() && explored_.size() < most_vertices && arc_count_ < most_arcs) {
    const auto [so_far, id] = queue.top();
    queue.pop();
    if (so_far > cost(id)) continue;
    expand(id);
    for (const Arc& arc : arcs(id)) {
      Vertex& next = vertices_[index_of(arc.to)];
      if (!arc.travels() || so_far + arc.cost() >= next.cost) continue;
      next.cost = so_far + arc.cost();
      next.reached_by = &arc;
      queue.emplace(next.cost, arc.to);
    }
  }
}

void Graph::expand(VertexId id) try {
  explored_.push_back(id);
  Vertex& vertex = vertices_[index_of(id)];
  const std::span<const Edge> edges = space_.edges(vertex.node);
  arc_count_ += edges.size();
  // A timer none of whose guards holds has no edge, and holds nothing up.
  std::optional<Duration> due;
  for (const Clock& clock : vertex.clocks) {
    const auto fires = [&](const Edge& edge) {
      return edge.timer == clock.timer && edge.call.entity == clock.entity;
    };
    if (!due && std::ranges::any_of(edges, fires)) due = clock.left;
  }
  std::set<std::tuple<EntityId, ItemId, VertexId, bool>> outcomes;
  for (const Edge& edge : edges) {
    const std::optional<Arc> arc = arc_for(id, edge, due);
    if (!arc) continue;
    const bool is_new = edge.call.arguments.empty() ||
                        outcomes.emplace(edge.call.entity, edge.item, arc->to, arc->certain).second;
    (is_new ? vertex.arcs : vertex.variants).push_back(*arc);
  }
} catch (const InputError& error) {
  if (faults_.empty()) faults_ = error.diagnostics();
}

std::optional<Arc> Graph::arc_for(VertexId from, const Edge& edge, std::optional<Duration> due) {
  const Vertex& vertex = at(from);
  const auto is_within = [&](const Clock& clock) {
    return model().timers[clock.timer].kind == Timer::Kind::within;
  };
  Arc arc{.from = from, .to = from, .edge = &edge, .certain = edge.certain};
  if (edge.timer) {
    const auto clock = std::ranges::find_if(vertex.clocks, [&](const Clock& running) {
      return running.timer == edge.timer && running.entity == edge.call.entity;
    });
    if (clock == vertex.clocks.end() || (clock->left > due && !is_within(*clock))) return std::nullopt;
    arc.wait = clock->left > due ? *due / 2 : clock->left;
    if (clock->left > due) arc.certain = false;
  } else if (due == Duration::zero()) {
    return std::nullopt;
  } else if (std::ranges::any_of(vertex.clocks, is_within)) {
    arc.certain = false;  // the system may have moved on already
  }
  if (transition_of(model(), edge.item) != nullptr)
    arc.to = vertex_of(edge.to, clocks_after(vertex, edge, arc.wait));
  return arc;
}

Graph::Clocks Graph::clocks_after(const Vertex& from, const Edge& edge, Duration wait) const {
  const EntityId entity = edge.call.entity;
  const Configuration& next = space_.configuration(edge.to);
  const std::vector<StateTimer>& timers = model().states[next.states[entity]].timers;
  const Transition& transition = *transition_of(model(), edge.item);
  Clocks clocks;
  for (const StateTimer& running : timers) {
    if (!starts_timer(model(), transition, running.timer)) continue;
    clocks.push_back({timer_length(model(), next, entity, running.timer), entity, running.timer});
  }
  for (const Clock& clock : from.clocks) {
    const bool keeps_running = std::ranges::count(timers, clock.timer, &StateTimer::timer) > 0 &&
                               !starts_timer(model(), transition, clock.timer) && clock.timer != edge.timer;
    if ((clock.entity != entity || keeps_running) && clock.left >= wait) {
      clocks.push_back({clock.left - wait, clock.entity, clock.timer});
    }
  }
  return clocks;
}

Walk Graph::access(VertexId vertex) const {
  Walk walk{.from = vertex};
  while (const Arc* arc = at(walk.from).reached_by) {
    walk.arcs.push_back(arc);
    walk.from = arc->from;
  }
  std::ranges::reverse(walk.arcs);
  return walk;
}

}  // namespace misstep
