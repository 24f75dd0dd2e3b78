#include "probe.hpp"

#include <algorithm>

namespace misstep {

Probe::Probe(Territory& territory, Duration time_left, Rounds& rounds, Step::Kind kind,
             std::size_t most_targets)
    : Walker(territory, time_left), rounds_(rounds), kind_(kind), targets_left_(most_targets) {
  rounds.done.resize(territory.model.transitions.size());
}

Path Probe::way_to_target() const {
  Path way = way_to(node(), [&](NodeId /*from*/, const Edge& edge) {
    return transition_of(territory_.model, edge.item) != nullptr && rounds_.done[edge.item] < rounds_.round &&
           applies_to(edge) && !is_avoided(edge.item, kind_);
  });
  std::ranges::reverse(way);
  return way;
}

void Probe::aim() {
  way_ = way_to_target();
  if (way_.empty()) {
    ++rounds_.round;
    way_ = way_to_target();
  }
  if (!way_.empty()) claim_target();
}

// At once, so that probes side by side go to different targets.
void Probe::claim_target() {
  target_ = way_.front()->item;
  turn_ = rounds_.done[target_]++;
  const Model& model = territory_.model;
  if (turn_ == 0 || !model.has_more_than_a_state() || territory_.dice.chance(0.5)) return;
  if (Path way = way_to_another_place(); !way.empty()) way_ = std::move(way);
}

// The nearest place has the first values of the variables, and leaves the other entities at their start.
// Distance counts for less with every turn.
Path Probe::way_to_another_place() const {
  constexpr std::size_t most_places = 200;
  Path best;
  double best_rate = 0;
  Frontier frontier(node(), 0, most_places);
  while (const auto place = frontier.next()) {
    for (const Edge* edge : space().moves(place->node)) {
      if (edge->effect == Effect::unclear || !may_take(place->node, *edge)) continue;
      if (!edge->timer) frontier.follow(*edge);
      if (edge->item != target_) continue;
      const double noise = 0.2 + territory_.dice.fraction();
      const double rate = noise * appeal_of(place->node, *edge) /
                          (3 + turn_ / 4.0 + place->depth + cost_of(place->node, *edge));
      if (rate > best_rate) std::tie(best, best_rate) = std::pair(frontier.path(edge), rate);
    }
  }
  std::ranges::reverse(best);
  return best;
}

std::optional<Step> Probe::next(const Situation& situation) {
  constexpr std::size_t most_detours = 8;
  if (!locate(situation) && !way_.empty()) {  // the system took another of the allowed ways
    if (++detours_ > most_detours) return std::nullopt;
    way_ = way_to(node(), [&](NodeId /*from*/, const Edge& edge) { return edge.item == target_; });
    std::ranges::reverse(way_);
  }
  while (true) {
    if (!intents_.empty()) {
      std::optional<Step> step = intents_.front()(situation);
      intents_.pop_front();
      if (!step) continue;
      ++rounds_.steps;
      return step;
    }
    if (way_.empty()) {
      if (--targets_left_ == 0 || situation.calls_in_air > 0) return std::nullopt;
      way_ = way_to_target();
      if (way_.empty()) return std::nullopt;
      claim_target();
    }
    const Edge& edge = *way_.back();
    way_.pop_back();
    if (way_.empty()) {
      plan(edge, turn_, situation);
      continue;
    }
    ++rounds_.steps;
    return take(edge, situation);
  }
}

bool Probe::declined(const Step& step) {
  return way_.empty() && Walker::declined(step);
}

void Probe::intend(Step step) {
  intend([step = std::move(step)](const Situation& /*situation*/) { return step; });
}

void Probe::intend_any_call() {
  intend([this](const Situation& situation) -> std::optional<Step> {
    std::vector<const Edge*> calls = open_calls(node(), true);
    if (calls.empty()) calls = open_calls(node(), false);
    if (calls.empty()) return std::nullopt;
    return take(*territory_.dice.one_of(calls), situation);
  });
}

bool Probe::intend_aftermath(const Edge& probed, std::uint32_t turn) {
  constexpr std::size_t longest_stroll = 12;
  Dice& dice = territory_.dice;
  if (turn < 2) return false;
  for (const NodeId place : {node(), probed.to}) {
    for (const Edge* timer : space().moves(place)) {
      if (!timer->timer || !may_take(place, *timer) || !dice.chance(0.2)) continue;
      const Duration length = scaled(space().step_of(place, *timer).delay, 1.1);
      intend([length](const Situation& situation) {
        const auto last = std::ranges::max_element(situation.timers, {}, &RunningTimer::latest);
        return Step::wait(last != situation.timers.end() ? std::min(wait_past(*last), 2 * length)
                                                         : rounded_up(length));
      });
      if (!territory_.abilities.visibility.observes) intend_any_call();
      return true;
    }
  }
  if (territory_.model.variables.empty() || !dice.chance(0.25)) return false;
  for (std::size_t left = 2 + dice.below(longest_stroll); left > 0; --left) {
    intend([this, event = probed.call.event](const Situation& situation) -> std::optional<Step> {
      std::vector<const Edge*> calls = open_calls(node(), false);
      const bool repeats = territory_.dice.chance(0.5);
      std::erase_if(calls, [&](const Edge* edge) {
        return repeats ? edge->call.event != event
                       : edge->effect != Effect::accept || territory_.layout.is_one_way(edge->item);
      });
      if (calls.empty()) return std::nullopt;
      return take(*territory_.dice.one_of(calls), situation);
    });
  }
  return true;
}

std::vector<const Edge*> Probe::open_calls(NodeId from, bool transitions_only) const {
  std::vector<const Edge*> calls;
  for (const Edge& edge : space().edges(from)) {
    const bool suits = edge.effect == Effect::accept || (edge.effect == Effect::refuse && !transitions_only);
    if (suits && !edge.timer && may_take(from, edge)) calls.push_back(&edge);
  }
  return calls;
}

Duration Probe::moment_in(const Edge& edge) {
  using namespace std::chrono_literals;
  const Duration measured = territory_.latencies[edge.item];
  const Duration moment =
      scaled(measured > 0s ? measured : territory_.usual_latency, territory_.dice.fraction());
  return moment - moment % (moment > 10ms ? 1ms : 100us);
}

}  // namespace misstep
