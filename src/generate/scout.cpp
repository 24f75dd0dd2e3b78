#include "scout.hpp"

#include <algorithm>

#include "priors.hpp"

namespace misstep {

double Scout::gain_of(const Way& way, const Edge& edge) const {
  double gain =
      territory_.experience.gain(walker_.space().configuration(way.node), edge, footprints_, way.recent);
  if (!territory_.hidden_targets.exist()) return gain;
  gain += territory_.hidden_targets.gain(edge.item);
  return way.via == nullptr && shadows_ != nullptr
             ? std::max(gain / 8, gain + shadows_->gain(walker_.space(), edge))
             : gain;
}

// A step that stays may be worth taking only for what a transition gains by following it.
double Scout::prepared_by(const Way& way, const Edge& stay) const {
  double best = 0;
  for (const Edge* move : walker_.space().moves(way.node)) {
    if (!walker_.may_take(way.node, *move)) continue;
    best = std::max(best, territory_.experience.gain_right_after(stay.item, move->item));
  }
  // What the step before has prepared is then lost.
  const bool is_prepared =
      way.via == nullptr && way.recent.previous &&
      territory_.layout.items()[*way.recent.previous].from == territory_.layout.items()[stay.item].from;
  return is_prepared ? 0 : prior::preparation * best;
}

Scout::Way Scout::extended(std::size_t index, const Edge& edge) const {
  const Way& way = ways_[index];
  double appeal = way.appeal;
  // A new entity has nothing to lose.
  if (shadows_ != nullptr && territory_.layout.is_one_way(edge.item))
    appeal = std::min(appeal, prior::one_way);
  if (edge.to != way.node && territory_.layout.is_dead_end(territory_.layout.items()[edge.item].to) &&
      territory_.layout.is_one_way(edge.item)) {
    appeal *= prior::dead_end;
  }
  return {edge.to,
          &edge,
          index,
          way.recent.after(edge.item, edge.effect == Effect::accept),
          way.gain + gain_of(way, edge),
          way.cost + walker_.cost_of(way.node, edge),
          appeal};
}

void Scout::consider(std::size_t index, const Edge* last, double rate) {
  if (rate <= best_.rate) return;
  best_.rate = rate;
  best_.path.assign(last != nullptr ? 1 : 0, last);
  for (const Way* way = &ways_[index]; way->via != nullptr; way = &ways_[way->parent])
    best_.path.push_back(way->via);
  std::ranges::reverse(best_.path);
}

// A journey pays for itself by all that can be done at its end without moving on.
void Scout::consider_stays(std::size_t index) {
  const Way& way = ways_[index];
  const Edge* best = nullptr;
  double best_gain = 0;
  double gain = way.gain;
  double cost = way.cost;
  for (const Edge& edge : walker_.space().edges(way.node)) {
    if (edge.to != way.node || edge.timer || !walker_.may_take(way.node, edge)) continue;
    // "?" ends the sequence, so it waits until little else is left here.
    const double its_gain = (gain_of(way, edge) + prepared_by(way, edge)) *
                            (edge.effect == Effect::unclear ? prior::one_way / prior::staying : 1);
    if (its_gain > best_gain) std::tie(best, best_gain) = std::pair(&edge, its_gain);
    if (its_gain * cost <= gain) continue;
    gain += its_gain;
    cost += 1;
  }
  if (best == nullptr) return;
  consider(index, best, way.cost == 0 ? best_gain * prior::staying : way.appeal * gain / cost);
}

void Scout::start_at(NodeId node) {
  ways_.assign(1, {.node = node, .recent = footprints_.recent, .cost = start_cost_});
}

// Gives whether that was all there is.
bool Scout::look_near(NodeId node) {
  // Thought is cheap beside the first few thousand requests; a long run on a fast target cannot afford as
  // much.
  const std::size_t most_ways = territory_.explored_steps < 5000 ? 96 : 16;
  start_at(node);
  bool complete = true;
  for (std::size_t index = 0; index < ways_.size(); ++index) {
    const NodeId from = ways_[index].node;
    consider_stays(index);
    for (const Edge* edge : walker_.space().moves(from)) {
      if (!walker_.may_take(from, *edge)) continue;
      const Way way = extended(index, *edge);
      consider(index, edge, way.appeal * way.gain / way.cost);
      if (std::ranges::count(ways_, edge, &Way::via) > 0 || edge->effect == Effect::unclear) continue;
      complete = complete && ways_.size() < most_ways;
      if (complete) ways_.push_back(way);
    }
  }
  return complete;
}

// Weighs every place by its attraction, however far it is.
void Scout::look_far(NodeId node) {
  StateSpace& space = walker_.space();
  Experience& experience = territory_.experience;
  Experience::Attraction greatest;
  for (const StateId state : territory_.model.states.ids()) {
    if (experience.attraction_of(state).rate(4) > greatest.rate(4))
      greatest = experience.attraction_of(state);
  }
  Journey far;
  std::vector<ItemId> open;
  Frontier frontier(node, 0, most_nodes_searched(territory_.model));
  for (auto place = frontier.next(); place; place = frontier.next()) {
    const double travel = start_cost_ + place->depth;
    if (far.rate >= prior::good_enough * greatest.rate(travel)) break;
    const auto may_beat_it = [&](StateId state) {
      return experience.attraction_of(state).rate(travel) > far.rate;
    };
    if (place->depth > 0 && std::ranges::any_of(space.configuration(place->node).states, may_beat_it)) {
      open.clear();
      for (const Edge& edge : space.edges(place->node)) {
        if ((open.empty() || open.back() != edge.item) && walker_.may_take(place->node, edge))
          open.push_back(edge.item);
      }
      if (const double rate = experience.attraction_of(open).rate(travel); rate > far.rate)
        far = {frontier.path(), rate};
    }
    for (const Edge* edge : space.moves(place->node)) {
      if (edge->effect != Effect::unclear && walker_.may_take(place->node, *edge)) frontier.follow(*edge);
    }
  }
  // What the way itself gains and costs counts too.
  start_at(node);
  for (const Edge* edge : far.path) ways_.push_back(extended(ways_.size() - 1, *edge));
  const Way& end = ways_.back();
  // The journey ends with the first of what it was for, or two places could lure it to and fro.
  const auto pull = [&](const Edge& edge) {
    return walker_.may_take(end.node, edge) ? experience.attraction_of({&edge.item, 1}).rate(0) *
                                                  (edge.to == end.node ? prior::staying : 1)
                                            : 0;
  };
  if (!far.path.empty()) far.path.push_back(&*std::ranges::max_element(space.edges(end.node), {}, pull));
  const double steps = start_cost_ + static_cast<double>(ways_.size() - 1);
  if (!far.path.empty()) far.rate = prior::far * end.appeal * (far.rate * steps + end.gain / 2) / end.cost;
  if (shadows_ != nullptr) territory_.far_rate = far.rate;
  if (far.rate > best_.rate) best_ = std::move(far);
}

Journey Scout::best_stay(NodeId node) {
  start_at(node);
  consider_stays(0);
  return std::exchange(best_, {});
}

Journey Scout::best_from(NodeId node) {
  const bool seen_all = look_near(node);
  territory_.far_rate *= 1.05;  // what lay far away then may be nearer now
  if (!seen_all && (shadows_ == nullptr || best_.rate < territory_.far_rate)) look_far(node);
  territory_.far_rate = std::clamp(territory_.far_rate, best_.rate / 16, 1e9);
  if (shadows_ != nullptr && territory_.hidden_targets.exist()) {
    auto [path, gain] = shadows_->best_test(walker_.space(), node);
    start_at(node);
    for (const Edge* edge : path) {
      if (walker_.may_take(ways_.back().node, *edge)) ways_.push_back(extended(ways_.size() - 1, *edge));
      if (ways_.back().via != edge) return std::exchange(best_, {});
    }
    const Way& end = ways_.back();
    if (path.size() > 1) consider(ways_.size() - 1, nullptr, end.appeal * (end.gain + gain) / end.cost);
  }
  return std::exchange(best_, {});
}

}  // namespace misstep
