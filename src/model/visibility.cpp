#include "misstep/model/visibility.hpp"

#include "misstep/model/breadth_first.hpp"

namespace misstep {

bool replies_differ(const StateSpace& space, const Visibility& visibility, const Edge& left,
                    const Edge& right) {
  if (!left.certain || !right.certain || left.effect == Effect::unclear || right.effect == Effect::unclear)
    return false;
  const auto look = [&](const Edge& edge) {
    return visibility.looks[space.configuration(edge.to).states[edge.call.entity]];
  };
  return left.effect != right.effect || look(left) != look(right) ||
         (visibility.outputs && left.output != 0 && right.output != 0 && left.output != right.output);
}

NodeId with_state(StateSpace& space, NodeId node, EntityId entity, StateId state) {
  Configuration configuration = space.configuration(node);
  configuration.states[entity] = state;
  return space.node_of(configuration);
}

std::vector<const Edge*> telling_apart(StateSpace& space, const Visibility& visibility, NodeId node,
                                       NodeId other) {
  constexpr std::size_t most_pairs = 200;
  Frontier frontier(node, static_cast<std::uint32_t>(other), most_pairs);
  while (const auto place = frontier.next()) {
    for (const Edge& edge : space.edges(place->node)) {
      const Edge* twin = edge.timer ? nullptr : space.edge_of(static_cast<NodeId>(place->extra), edge.call);
      if (twin == nullptr) continue;
      if (replies_differ(space, visibility, edge, *twin)) return frontier.path(&edge);
      if (edge.certain && twin->certain && edge.to != twin->to)
        frontier.follow(edge, static_cast<std::uint32_t>(twin->to));
    }
  }
  return {};
}

}  // namespace misstep
