#include "route.hpp"

#include <algorithm>

#include "misstep/model/visibility.hpp"

namespace misstep {

Leg Navigator::leg_of(NodeId from, const Call& call, std::optional<StateId> then_in) {
  const Configuration& configuration = space_.configuration(from);
  Edge edge{from,           refusal_item(model_, configuration.states[call.entity], call.event),
            Effect::refuse, false,
            std::nullopt,   call};
  try {
    const Call complete = with_computed_arguments(model_, configuration, call);
    std::vector<Successor> ways = successors(model_, configuration, complete);
    auto way = std::ranges::find(ways, then_in,
                                 [&](const Successor& each) { return each.next.states[call.entity]; });
    if (way == ways.end()) way = ways.begin();
    edge.certain = ways.size() == 1;
    edge.effect = way->effect();
    edge.output = output_hash(*way);
    if (way->transition == nullptr) return {from, edge};
    edge.item = item_of(model_, *way->transition);
    edge.to = space_.node_of(successors(model_, way->next, complete, way->transition->then).front().next);
  } catch (const TooManyChoices&) {
    edge.certain = false;
  }
  return {from, edge};
}

// The timer that is due first fires, once the waits since the last move add up to its length.
Leg Navigator::leg_of_wait(NodeId from, Duration length, Duration& waited) {
  Leg leg{from, {.to = from, .item = static_cast<ItemId>(item_count(model_)), .certain = false}};
  waited += length;
  for (const Edge* edge : space_.moves(from)) {
    if (!edge->timer || space_.step_of(from, *edge).delay > waited) continue;
    if (!leg.edge.timer || space_.step_of(from, *edge).delay < space_.step_of(from, leg.edge).delay)
      leg.edge = *edge;
  }
  return leg;
}

Route Navigator::route_of(std::span<const Step> steps, std::span<const StateId> states) {
  const auto starts = space_.starts();
  const auto start = std::ranges::find_if(starts, [&](NodeId node) {
    return !states.empty() && space_.configuration(node).states.front() == states.front();
  });
  NodeId node = start != starts.end() ? *start : starts.front();
  Route route;
  Duration waited{};
  for (const Step& step : steps) {
    const std::size_t next = route.size() + 1;
    const auto then_in =
        next < states.size() && model_.entities == 1 ? std::optional(states[next]) : std::nullopt;
    Leg leg = step.calls.empty() ? leg_of_wait(node, step.delay, waited)
                                 : leg_of(node, step.calls.front(), then_in);
    for (const Call& rival : step.calls | std::views::drop(1))
      leg.edge.to = leg_of(leg.edge.to, rival).edge.to;
    // An interrupted call may not have landed, and a timer may have gone another way.
    if (then_in && space_.configuration(leg.edge.to).states.front() != *then_in) {
      leg.edge.to =
          with_state(space_, step.kind == Step::Kind::interrupt ? node : leg.edge.to, EntityId{}, *then_in);
      leg.edge.certain = false;
    }
    if (space_.configuration(leg.edge.to).states != space_.configuration(node).states) waited = {};
    node = leg.edge.to;
    route.push_back(std::move(leg));
  }
  return route;
}

Steps Navigator::steps_of(NodeId from, std::span<const Edge* const> path) {
  Steps steps = space_.steps_of(from, path);
  for (Step& step : steps) step.delay += step.delay / 5;  // a timer may be a little late
  return steps;
}

const std::optional<Path>& Navigator::way_between(NodeId from, NodeId to) {
  const auto [way, is_new] = ways_.try_emplace(index_of(from) << 32U | index_of(to));
  Frontier frontier(from, 0, most_nodes_searched(model_));
  for (auto place = frontier.next(); is_new && place && !way->second; place = frontier.next()) {
    if (place->node == to) way->second = frontier.path();
    for (const Edge* edge : space_.moves(place->node)) {
      if (edge->effect != Effect::unclear) frontier.follow(*edge);
    }
  }
  return way->second;
}

std::optional<Steps> Navigator::stitched(std::span<const Step> steps, const Route& route,
                                         std::span<const std::size_t> kept) {
  Steps joined;
  NodeId node = route.front().from;
  for (const std::size_t index : kept) {
    if (node != route[index].from) {
      const std::optional<Path>& way = way_between(node, route[index].from);
      if (!way) return std::nullopt;
      std::ranges::move(steps_of(node, *way), std::back_inserter(joined));
    }
    joined.push_back(steps[index]);
    node = route[index].edge.to;
  }
  return joined;
}

std::vector<Steps> Navigator::ways_through(NodeId start, ItemId item, std::size_t most) {
  std::vector<Steps> ways;
  Frontier frontier(start, 0, most_nodes_searched(model_));
  for (auto place = frontier.next(); place && ways.size() < most; place = frontier.next()) {
    if (!ways.empty() && place->depth >= ways.front().size()) break;
    for (const Edge& edge : space_.edges(place->node)) {
      if (edge.item == item && ways.size() < most) ways.push_back(steps_of(start, frontier.path(&edge)));
      if (edge.effect != Effect::unclear) frontier.follow(edge);
    }
  }
  return ways;
}

}  // namespace misstep
