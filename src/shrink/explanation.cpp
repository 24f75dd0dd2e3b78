#include "explanation.hpp"

#include <algorithm>

namespace misstep {
namespace {

// How long a beginning of `items` the steps now end with, given that it was `matched` long before `item`.
std::uint32_t matched_after(std::span<const ItemId> items, std::uint32_t matched, ItemId item) {
  for (std::size_t length = std::min<std::size_t>(matched + 1, items.size()); length > 0; --length) {
    if (items[length - 1] == item &&
        std::ranges::equal(items.first(length - 1), items.subspan(matched + 1 - length, length - 1))) {
      return static_cast<std::uint32_t>(length);
    }
  }
  return 0;
}

}  // namespace

bool Filter::matches(const StateSpace& space, NodeId from, const Edge& edge) const {
  if (kind == Kind::item) return index_of(edge.item) == id;
  if (edge.timer || (effect && edge.effect != *effect)) return false;
  const auto state_at = [&](NodeId node) {
    return index_of(space.configuration(node).states[edge.call.entity]);
  };
  switch (kind) {
    case Kind::event:
      return index_of(edge.call.event) == id;
    case Kind::entering:
      return edge.to != from && state_at(edge.to) == id && state_at(from) != id;
    case Kind::in_state:
      return state_at(from) == id;
    default:
      return true;
  }
}

Reasoner::Memory Reasoner::first_memory(const Explanation& explanation, NodeId start) {
  return explanation.kind == Explanation::Kind::wrong_target ? static_cast<Memory>(start) : 0;
}

std::optional<Reasoner::Memory> Reasoner::after(const Explanation& explanation, Memory memory, NodeId from,
                                                const Edge& edge) {
  using Kind = Explanation::Kind;
  StateSpace& space = navigator_.space();
  if (explanation.kind == Kind::wrong_target) {  // the memory is the node at which the system really is
    const Edge* real =
        static_cast<NodeId>(memory) == from ? &edge : space.edge_of(static_cast<NodeId>(memory), edge.call);
    if (real == nullptr) return static_cast<Memory>(edge.to);
    if (replies_differ(space, visibility_, edge, *real)) return std::nullopt;
    return static_cast<Memory>(real->item == explanation.items.front()
                                   ? with_state(space, real->to, real->call.entity, explanation.state)
                                   : real->to);
  }
  const auto listed = static_cast<Memory>(explanation.items.size());
  const Memory armed = explanation.kind == Kind::all_of ? (1U << listed) - 1
                       : listed > 0                     ? listed
                                                        : explanation.times;
  if (memory == armed && explanation.target.matches(space, from, edge)) return std::nullopt;
  switch (explanation.kind) {
    case Kind::count:
      return memory < armed && explanation.counted.matches(space, from, edge) ? memory + 1 : memory;
    case Kind::streak:
      return explanation.counted.matches(space, from, edge) ? std::min(memory + 1, armed) : 0;
    case Kind::lacking:
      return explanation.counted.matches(space, from, edge) ? 1 : memory;
    case Kind::all_of:
      for (Memory place = 0; place < listed; ++place)
        memory |= explanation.items[place] == edge.item ? 1U << place : 0;
      return memory;
    case Kind::in_order:
      return memory < armed && explanation.items[memory] == edge.item ? memory + 1 : memory;
    default:
      if (explanation.kind == Kind::chain && edge.effect != Effect::accept) return memory;
      return matched_after(explanation.items, memory, edge.item);
  }
}

std::optional<std::size_t> Reasoner::strikes_at(const Explanation& explanation, const Route& route) {
  std::optional<Memory> memory = route.empty() ? 0 : first_memory(explanation, route.front().from);
  for (std::size_t index = 0; index < route.size(); ++index) {
    memory = after(explanation, *memory, route[index].from, route[index].edge);
    if (!memory) return index;
  }
  return std::nullopt;
}

std::optional<Steps> Reasoner::shortest(const Explanation& explanation, NodeId start, std::size_t bound) {
  Frontier frontier(start, first_memory(explanation, start), 4 * most_nodes_searched(navigator_.model()));
  for (auto place = frontier.next(); place && place->depth + 1 < bound; place = frontier.next()) {
    for (const Edge& edge : navigator_.space().edges(place->node)) {
      if (edge.timer || edge.effect == Effect::unclear) continue;
      const std::optional<Memory> memory = after(explanation, place->extra, place->node, edge);
      if (!memory) return navigator_.steps_of(start, frontier.path(&edge));
      if (edge.to != place->node || *memory != place->extra) frontier.follow(edge, *memory);
    }
  }
  return std::nullopt;
}

}  // namespace misstep
