#include "misstep/model/state_space.hpp"

#include <algorithm>

#include "misstep/model/boundaries.hpp"

namespace misstep {
namespace {

// For planning, one value of an any() is as good as another.
constexpr std::size_t most_outcomes = 16;

Configuration settled_low(Configuration configuration) {
  configuration.unsettled.clear();
  return configuration;
}

}  // namespace

StateSpace::StateSpace(const Model& model, std::size_t most_calls) : model_(model), most_calls_(most_calls) {
  for (const Configuration& start : start_configurations(model)) starts_.push_back(node_of(start));
}

NodeId StateSpace::node_of(const Configuration& configuration) {
  if (!configuration.unsettled.empty()) return node_of(settled_low(configuration));
  const auto [known, fresh] = ids_.try_emplace(configuration, static_cast<NodeId>(nodes_.size()));
  if (fresh) nodes_.push_back({configuration, {}, {}, false});
  return known->second;
}

std::span<const Edge> StateSpace::edges(NodeId id) {
  Node& node = nodes_[index_of(id)];
  if (std::exchange(node.expanded, true)) return node.edges;
  node.edges.reserve(model_.entities * model_.events.size());
  for (const EntityId entity : node.configuration.states.ids()) {
    const StateId state = node.configuration.states[entity];
    for (const EventId event : model_.events.ids()) {
      if (model_.cell(state, event).empty() && model_.events[event].arguments.empty()) {  // most of any table
        node.edges.push_back(
            {id, refusal_item(model_, state, event), Effect::refuse, true, {}, {event, entity, {}}});
        continue;
      }
      for (const Call& call : boundary_calls(model_, node.configuration, entity, event, most_calls_))
        add_call_edges(node, call);
    }
  }
  for (const EntityId entity : node.configuration.states.ids()) add_timer_edges(node, entity);
  for (const Edge& edge : node.edges) {
    if (edge.to != id || edge.effect == Effect::accept) node.moves.push_back(&edge);
  }
  return node.edges;
}

std::span<const Edge* const> StateSpace::moves(NodeId id) {
  edges(id);
  return nodes_[index_of(id)].moves;
}

const Edge* StateSpace::edge_of(NodeId id, const Call& call) {
  const std::span<const Edge> all = edges(id);
  const auto takes = [&](const Edge& edge) { return !edge.timer && edge.call == call; };
  // In a plain table the edge stands at its event's place.
  if (const std::size_t place = index_of(call.event);
      place < all.size() && all[place].certain && takes(all[place])) {
    return &all[place];
  }
  const auto edge = std::ranges::find_if(all, takes);
  return edge != all.end() ? &*edge : nullptr;
}

void StateSpace::add_call_edges(Node& node, const Call& call) try {
  const Call complete = with_computed_arguments(model_, node.configuration, call);
  const std::vector<Successor> ways = successors(model_, node.configuration, complete);
  if (std::ranges::count(ways, Effect::skip, &Successor::effect) > 0) return;
  const std::size_t first = node.edges.size();
  for (const Successor& way : ways | std::views::take(most_outcomes)) {
    const ItemId item = way.transition != nullptr
                            ? item_of(model_, *way.transition)
                            : refusal_item(model_, node.configuration.states[call.entity], call.event);
    const auto add = [&](const Successor& end) {
      node.edges.push_back(
          {node_of(end.next), item, way.effect(), true, std::nullopt, call, output_hash(way)});
    };
    if (way.transition == nullptr || way.transition->then.empty()) {
      add(way);
    } else {
      std::ranges::for_each(successors(model_, way.next, complete, way.transition->then), add);
    }
  }
  for (Edge& edge : std::span(node.edges).subspan(first)) edge.certain = node.edges.size() == first + 1;
} catch (const TooManyChoices&) {
  return;  // a call whose outcome cannot be followed is not planned
}

void StateSpace::add_timer_edges(Node& node, EntityId entity) try {
  for (const StateTimer& timer : model_.states[node.configuration.states[entity]].timers) {
    const std::vector<Successor> ways = successors(model_, node.configuration, entity, timer);
    for (const Successor& way : ways | std::views::take(most_outcomes)) {
      if (way.transition == nullptr || way.effect() == Effect::skip) continue;
      node.edges.push_back({node_of(way.next),
                            item_of(model_, *way.transition),
                            way.effect(),
                            ways.size() == 1,
                            timer.timer,
                            {.entity = entity}});
    }
  }
} catch (const TooManyChoices&) {
  return;
}

Steps StateSpace::steps_of(NodeId from, std::span<const Edge* const> path) const {
  Steps steps;
  for (const Edge* edge : path) steps.push_back(step_of(std::exchange(from, edge->to), *edge));
  return steps;
}

Step StateSpace::step_of(NodeId from, const Edge& edge) const {
  if (!edge.timer) return Step::of(edge.call);
  return Step::wait(timer_length(model_, configuration(from), edge.call.entity, *edge.timer));
}

}  // namespace misstep
