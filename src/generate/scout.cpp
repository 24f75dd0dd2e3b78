#include "scout.hpp"

#include <algorithm>
#include <cmath>

#include "priors.hpp"

namespace misstep {

void Scout::start_at(NodeId node) {
  ways_.assign(1, {{.cost = start_cost_}, node, footprints_.recent});
}

void Scout::add_way(const Stride& stride) {
  ways_.push_back({stride, stride.via->to, ways_[stride.parent].recent.after(*stride.via)});
}

Scout::Stride Scout::stride_after(std::size_t index, const Contexts::Outlook& outlook,
                                  const Edge& edge) const {
  const Way& way = ways_[index];
  Experience::Repeats repeats;
  std::size_t left = 32;  // more than a beam is deep; a far journey may be thousands of steps long
  for (const Way* before = &way; before->via != nullptr && left-- > 0; before = &ways_[before->parent]) {
    if (before->via->effect != edge.effect) continue;
    repeats.of_event += before->via->call.event == edge.call.event ? 1 : 0;
    repeats.of_state += ways_[before->parent].node == way.node ? 1 : 0;
    if (before->via->item != edge.item) continue;
    ++repeats.times;
    repeats.alike = repeats.alike || before->recent.last[1] == way.recent.last[0];
  }
  StateSpace& space = walker_.space();
  double gain =
      territory_.experience.gain(space.configuration(way.node), edge, footprints_, outlook, repeats);
  if (territory_.hidden_targets.exist()) {
    if (repeats.times == 0) gain += territory_.hidden_targets.gain(edge.item);
    if (index == 0 && shadows_ != nullptr) gain = std::max(gain / 8, gain + shadows_->gain(space, edge));
  }
  if (territory_.claims[edge.item] > 0) gain *= prior::claimed;
  Stride stride{&edge, index, way.gain, way.cost + walker_.cost_of(way.node, edge), way.appeal};
  const Layout& layout = territory_.layout;
  if (edge.effect == Effect::unclear) {  // "?" ends the sequence, so it waits until little else is left here
    gain *= prior::one_way;
  } else if (index == 0 && edge.to == way.node && shadows_ != nullptr) {
    gain *= prior::staying;
  } else if (edge.to != way.node && layout.is_one_way(edge.item)) {
    if (shadows_ != nullptr)
      stride.appeal = std::min(stride.appeal, prior::one_way);  // a new entity has nothing to lose
    if (layout.is_dead_end(layout.items()[edge.item].to)) stride.appeal *= prior::dead_end;
  }
  stride.gain += gain;
  return stride;
}

Scout::Stride Scout::stride_after(std::size_t index, const Edge& edge) const {
  return stride_after(index, territory_.experience.contexts().outlook(ways_[index].recent), edge);
}

// A step that stays may be worth taking only for what a transition gains by following it.
double Scout::prepared_by(NodeId node, const Edge& stay) const {
  double best = 0;
  for (const Edge* move : walker_.space().moves(node))
    best = std::max(best, territory_.experience.contexts().gain_right_after(stay, *move));
  return best;
}

void Scout::add_next_strides(std::size_t index, std::vector<Stride>& strides) {
  const Way& way = ways_[index];
  if (way.via != nullptr && way.via->effect == Effect::unclear) return;
  const Contexts::Outlook outlook = territory_.experience.contexts().outlook(way.recent);
  const std::uint64_t salt = territory_.dice.bits();
  for (const Edge& edge : walker_.space().edges(way.node)) {
    if (!walker_.may_take(way.node, edge)) continue;
    Stride& stride = strides.emplace_back(stride_after(index, outlook, edge));
    const double prepared = edge.effect == Effect::refuse ? prepared_by(way.node, edge) : 0;
    // Where nothing is in sight, the search is a random walk that costs no requests.
    const double noise = 1e-20 * static_cast<double>(mixed(salt, index_of(edge.item)) & 0xffffU);
    stride.rank = stride.appeal * (stride.gain + prepared + noise) / stride.cost;
  }
}

// No one place may crowd out the ways that lead on, and no arrival the steps that prepare for leaving.
void Scout::keep_the_best(std::vector<Stride>& strides, std::size_t width) {
  std::array<std::uint16_t, 512> places{};  // where the best so far to each stands in `strides`, plus 1
  std::size_t kept = 0;
  for (const Stride& stride : strides) {
    const Edge& edge = *stride.via;
    std::uint16_t& place =
        places[(2 * index_of(edge.to) + (edge.effect == Effect::accept ? 1 : 0)) % places.size()];
    if (place == 0) {
      strides[kept] = stride;
      place = static_cast<std::uint16_t>(++kept);
    } else if (stride.rank > strides[place - 1].rank) {
      strides[place - 1] = stride;
    }
  }
  strides.resize(kept);
  if (kept > width)
    std::ranges::nth_element(strides, strides.begin() + static_cast<std::ptrdiff_t>(width), std::greater{},
                             &Stride::rank);
  for (const Stride& stride : strides | std::views::take(width)) add_way(stride);
}

Journey Scout::journey_to(const Stride& end) const {
  Journey journey{{}, end.via != nullptr ? end.rate() : 0};
  for (const Stride* stride = &end; stride->via != nullptr; stride = &ways_[stride->parent])
    journey.path.push_back(stride->via);
  std::ranges::reverse(journey.path);
  return journey;
}

// A beam search. Thought is cheap beside the first few thousand requests; a long run on a fast target cannot
// afford as much, so it looks less far ahead, and settles for longer journeys.
Journey Scout::look_near(NodeId node) {
  const auto cells = static_cast<double>(territory_.layout.items().size());
  const double thought =
      1 / (1 + territory_.explored_steps / std::min(6000.0, prior::thorough_passes * cells));
  const auto width = static_cast<std::size_t>(2 + 48 * thought);
  const Model& model = territory_.model;
  const std::size_t few_laps = model.variables.empty() ? 2 + 4 * model.states.size() : SIZE_MAX;
  const std::size_t depth = std::min(static_cast<std::size_t>(6 + 16 * thought), few_laps);
  const auto most_strides = static_cast<std::size_t>(200 + 12'000 * thought * thought);
  const double nearly = 0.7 + 0.18 * std::sqrt(thought);
  start_at(node);
  ways_.reserve(1 + width * depth);
  Stride best;
  double best_rate = 0;
  std::vector<Stride> strides;
  for (std::size_t layer = 0, index = 0, weighed = 0; layer < depth && weighed < most_strides; ++layer) {
    strides.clear();
    for (; index < ways_.size(); ++index) add_next_strides(index, strides);
    if (strides.empty()) break;
    weighed += strides.size();
    const Stride& its_best = *std::ranges::max_element(strides, {}, &Stride::rate);
    if (its_best.rate() > nearly * best_rate) best = its_best;
    best_rate = std::max(best_rate, its_best.rate());
    keep_the_best(strides, width);
  }
  return journey_to(best);
}

// Weighs every place by its attraction, however far it is. Gives the way to the best, and its rate.
std::pair<Path, double> Scout::most_attractive(NodeId node) {
  StateSpace& space = walker_.space();
  Experience& experience = territory_.experience;
  Experience::Attraction greatest;
  for (const StateId state : territory_.model.states.ids()) {
    if (experience.attraction_of(state).rate(4) > greatest.rate(4))
      greatest = experience.attraction_of(state);
  }
  Path path;
  double best = 0;
  std::vector<ItemId> open;
  Frontier frontier(node, 0, most_nodes_searched(territory_.model));
  std::size_t places = 0;
  for (auto place = frontier.next(); place; place = frontier.next()) {
    constexpr std::size_t most_looked_into = 128;
    const double travel = start_cost_ + place->depth;
    const bool looks_into = ++places <= most_looked_into && territory_.explored_steps < 50'000;
    if (!looks_into && best >= prior::good_enough * greatest.rate(travel)) break;
    const auto& states = space.configuration(place->node).states;
    const auto may_beat_it = [&](StateId state) {
      return experience.attraction_of(state).rate(travel) > best;
    };
    if (place->depth > 0 && (looks_into || std::ranges::any_of(states, may_beat_it))) {
      open.clear();
      for (const Edge& edge : space.edges(place->node)) {
        if ((open.empty() || open.back() != edge.item) && territory_.claims[edge.item] == 0 &&
            walker_.may_take(place->node, edge))
          open.push_back(edge.item);
      }
      const double rate =
          experience.attraction_of(open, looks_into ? &footprints_.trail : nullptr).rate(travel);
      if (rate > best) std::tie(path, best) = std::pair(frontier.path(), rate);
    }
    for (const Edge* edge : space.moves(place->node)) {
      if (edge->effect != Effect::unclear && walker_.may_take(place->node, *edge)) frontier.follow(*edge);
    }
  }
  return {path, best};
}

Journey Scout::look_far(NodeId node) {
  const auto [path, attraction] = most_attractive(node);
  if (path.empty()) return {};
  start_at(node);
  // What the way itself gains and costs counts too.
  for (const Edge* edge : path) add_way(stride_after(ways_.size() - 1, *edge));
  const Way end = ways_.back();
  const double steps = start_cost_ + static_cast<double>(path.size());
  const double rate = prior::far * end.appeal * (attraction * steps + end.gain / 2) / end.cost;

  // The journey ends with the best that is to be had there, or two places could lure it to and fro.
  std::vector<Stride> strides;
  add_next_strides(ways_.size() - 1, strides);
  const double so_far = ways_.back().gain;
  const auto pull = [&](const Stride& stride) {
    return (stride.gain - so_far) * (stride.via->to == end.node ? prior::staying : 1);
  };
  Journey journey = journey_to(strides.empty() ? ways_.back() : *std::ranges::max_element(strides, {}, pull));
  journey.rate = rate;
  return journey;
}

Journey Scout::test_shadows(NodeId node) {
  const auto [path, gain] = shadows_->best_test(walker_.space(), node);
  if (path.size() < 2) return {};
  start_at(node);
  for (const Edge* edge : path) {
    if (!walker_.may_take(ways_.back().node, *edge)) return {};
    add_way(stride_after(ways_.size() - 1, *edge));
  }
  ways_.back().gain += gain;
  return journey_to(ways_.back());
}

Journey Scout::best_from(NodeId node) {
  Journey best = look_near(node);
  const auto consider = [&](Journey journey) {
    if (journey.rate > best.rate) best = std::move(journey);
  };
  territory_.far_rate *= 1.05;  // what lay far away then may be nearer now
  if (shadows_ == nullptr || best.rate < territory_.far_rate) {
    Journey far = look_far(node);
    if (shadows_ != nullptr) territory_.far_rate = far.rate;
    consider(std::move(far));
  }
  territory_.far_rate = std::clamp(territory_.far_rate, best.rate / 16, 1e9);
  if (shadows_ != nullptr && territory_.hidden_targets.exist()) consider(test_shadows(node));
  return best;
}

}  // namespace misstep
