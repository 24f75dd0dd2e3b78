#include "rambler.hpp"

#include <algorithm>

#include "priors.hpp"

namespace misstep {

Rambler::Rambler(Territory& territory, const Walker& walker)
    : territory_(territory),
      walker_(walker),
      steps_left_(2 + territory.dice.below(std::size_t{8} << territory.dice.below(5))),
      lingering_(territory.dice.one_of(prior::lingering)),
      repeating_(territory.abilities.mix.repeat > 0 ? territory.dice.one_of(prior::repeating) : 0),
      straying_(territory.dice.one_of(prior::straying)),
      shunned_(territory.model.events.size()) {
  const double shunning = territory.dice.one_of(prior::shunning);
  for (auto&& event : shunned_) event = territory.dice.chance(shunning);
}

bool Rambler::is_open(NodeId node, const Edge& edge) const {
  return edge.effect != Effect::unclear && (edge.timer || !shunned_[index_of(edge.call.event)]) &&
         walker_.may_take(node, edge);
}

// Only near by: what lies further out has been tried less, and so draws one leg after another that way.
Path Rambler::way_to_least_tried(NodeId from) const {
  constexpr std::size_t most_places = 48;
  const std::uint64_t salt = territory_.dice.bits();
  Path best;
  double best_rate = 0;
  Frontier frontier(from, 0, most_places);
  while (const auto place = frontier.next()) {
    const std::span<const Edge* const> moves = walker_.space().moves(place->node);
    const std::size_t first = mixed(salt, index_of(place->node)) % 64;  // ways of one length take turns
    for (std::size_t turn = 0; turn < moves.size(); ++turn) {
      const Edge& edge = *moves[(first + turn) % moves.size()];
      if (edge.effect == Effect::unclear || !walker_.may_take(place->node, edge)) continue;
      const double noise = 1 + static_cast<double>(mixed(salt, index_of(edge.item)) % 1024) / 2048;
      const double rate = noise * prior::fading(territory_.rambled[edge.item]) *
                          (territory_.layout.is_one_way(edge.item) ? prior::one_way : 1) /
                          (3 + place->depth + walker_.cost_of(place->node, edge));
      if (rate > best_rate) std::tie(best, best_rate) = std::pair(frontier.path(&edge), rate);
      if (is_open(place->node, edge)) frontier.follow(edge);
    }
  }
  return best;
}

// The less tried of two.
const Edge* Rambler::any_stay(NodeId node) const {
  constexpr int most_draws = 12;
  const std::span<const Edge> edges = walker_.space().edges(node);
  const Edge* first = nullptr;
  for (int draws = 0; draws < most_draws && !edges.empty(); ++draws) {
    const Edge& edge = territory_.dice.one_of(edges);
    if (edge.to != node || edge.timer || !is_open(node, edge)) continue;
    if (first != nullptr)
      return territory_.rambled[edge.item] < territory_.rambled[first->item] ? &edge : first;
    first = &edge;
  }
  return first;
}

const Edge* Rambler::any_move(NodeId node) const {
  const Edge* edge = territory_.dice.one_of(walker_.space().moves(node));
  return !edge->timer && is_open(node, *edge) && !territory_.layout.is_one_way(edge->item) ? edge : nullptr;
}

void Rambler::linger(NodeId node, double chance, Path& leg) const {
  for (const Edge* stay = nullptr; territory_.dice.chance(chance);) {
    if (stay == nullptr || !territory_.dice.chance(repeating_)) stay = any_stay(node);
    if (stay != nullptr) leg.push_back(stay);
  }
}

Path Rambler::next_leg(NodeId from) {
  if (steps_left_ == 0) return {};
  Path leg;
  const Path way = way_to_least_tried(from);
  for (NodeId node = from; const Edge* edge : way) {
    linger(node, lingering_, leg);
    const Edge* turn = territory_.dice.chance(straying_) ? any_move(node) : nullptr;
    node = leg.emplace_back(turn != nullptr ? turn : edge)->to;
    if (node != edge->to) break;
  }
  if (way.empty()) linger(from, prior::lingering.back(), leg);  // a dead end
  steps_left_ = way.empty() ? 0 : steps_left_ - std::min(steps_left_, leg.size());
  for (const Edge* edge : leg) ++territory_.rambled[edge->item];
  return leg;
}

}  // namespace misstep
