#include "repertoire.hpp"

#include <algorithm>

#include "misstep/core/hash.hpp"

namespace misstep {

Steps steps_of(const Walk& walk) {
  Steps steps;
  for (const Act* act : walk) steps.push_back(Step::of(act->edge->call));
  return steps;
}

Act Repertoire::act_of(NodeId from, const Edge& edge) {
  const StateId before = space().configuration(from).states[edge.call.entity];
  const StateId after = space().configuration(edge.to).states[edge.call.entity];
  const std::uint64_t arguments = edge.call.arguments_hash(mixed(1, index_of(edge.item)));
  const std::uint64_t place = mixed(mixed(arguments, index_of(from)), index_of(edge.call.entity));
  const auto trait = [](auto value) { return static_cast<std::uint32_t>(value); };
  return {from,
          &edge,
          {0, trait(edge.call.event), trait(before), trait(after), trait(edge.item), trait(arguments),
           trait(place)},
          static_cast<std::uint8_t>((edge.effect == Effect::accept ? Act::accepted : Act::refused) |
                                    (before != after ? Act::moves : Act::stays) |
                                    (after < before ? Act::goes_back : Act::either))};
}

std::span<const Act> Repertoire::at(NodeId node) {
  if (acts_.size() <= index_of(node)) acts_.resize(index_of(node) + 1);
  std::optional<std::vector<Act>>& acts = acts_[index_of(node)];
  if (acts) return *acts;
  acts.emplace();
  const auto add = [&](const Edge& edge) {
    if (!edge.timer && edge.effect != Effect::unclear && edge.effect != Effect::skip)
      acts->push_back(act_of(node, edge));
  };
  if (favourite_ && space().edge_of(node, *favourite_) == nullptr)
    add(foreign_edges_.emplace_back(navigator_.leg_of(node, *favourite_).edge));
  std::ranges::for_each(space().edges(node), add);
  return *acts;
}

const Act* Repertoire::act_at(NodeId node, const Call& call) {
  const std::span<const Act> acts = at(node);
  const auto act = std::ranges::find_if(acts, [&](const Act& each) { return each.edge->call == call; });
  return act != acts.end() ? &*act : nullptr;
}

Walk Repertoire::walk_of(Route route) {
  Walk walk;
  for (Leg& leg : route)
    walk.push_back(
        &foreign_acts_.emplace_back(act_of(leg.from, foreign_edges_.emplace_back(std::move(leg.edge)))));
  return walk;
}

Walk Repertoire::walk_of(NodeId start, const Path& path) {
  Walk walk;
  for (const Edge* edge : path)
    walk.push_back(&*std::ranges::find(at(std::exchange(start, edge->to)), edge, &Act::edge));
  return walk;
}

const Act* Repertoire::most_like(const Act& wanted, NodeId node) {
  const EntityId entity = wanted.edge->call.entity;
  if (index_of(space().configuration(node).states[entity]) != wanted[Act::Trait::from_state]) return nullptr;
  const Act* best = nullptr;
  for (const Act& act : at(node)) {
    if (act.edge->item != wanted.edge->item || act.edge->call.entity != entity) continue;
    if (best == nullptr || act[Act::Trait::arguments] == wanted[Act::Trait::arguments]) best = &act;
  }
  return best;
}

const Walk& Repertoire::way_to(NodeId from, const Act& wanted) {
  const std::uint64_t key =
      mixed(mixed(wanted[Act::Trait::arguments], index_of(from)), index_of(wanted.edge->call.entity));
  const auto [way, is_new] = ways_.try_emplace(key);
  if (!is_new) return way->second;
  Frontier frontier(from, 0, 100 + 2 * model().states.size());
  while (const auto place = frontier.next()) {
    if (const Act* act = most_like(wanted, place->node))
      return way->second = walk_of(from, frontier.path(act->edge));
    for (const Edge* edge : space().moves(place->node)) {
      if (!edge->timer && edge->effect != Effect::unclear) frontier.follow(*edge);
    }
  }
  return way->second;
}

Walk Repertoire::through(NodeId start, const Walk& waypoints) {
  Walk walk;
  for (const Act* waypoint : waypoints) {
    const NodeId node = walk.empty() ? start : walk.back()->edge->to;
    if (waypoint->from == node) {
      walk.push_back(waypoint);
    } else {
      std::ranges::copy(way_to(node, *waypoint), std::back_inserter(walk));
    }
  }
  return walk;
}

Walk Repertoire::waypoints_of(const Walk& walk) {
  Walk waypoints;
  for (const Act* act : walk | std::views::reverse) {
    if (!waypoints.empty() && act->edge->to != act->from) {
      const Walk& way = way_to(act->from, *waypoints.back());
      if (way.size() > 1 && (*way.front())[Act::Trait::place] == (*act)[Act::Trait::place]) continue;
    }
    waypoints.push_back(act);
  }
  std::ranges::reverse(waypoints);
  return waypoints;
}

}  // namespace misstep
