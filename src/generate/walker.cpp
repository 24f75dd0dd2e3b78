#include "walker.hpp"

#include <algorithm>

namespace misstep {

using namespace std::chrono_literals;

Duration wait_past(const RunningTimer& timer) {
  return rounded_up(std::max<Duration>(0s, scaled(timer.latest, 1.03)));
}

const RunningTimer* find_timer(const Situation& situation, const Edge& edge) {
  const auto timer = std::ranges::find_if(situation.timers, [&](const RunningTimer& running) {
    return running.timer == edge.timer && running.entity == edge.call.entity;
  });
  return timer != situation.timers.end() ? &*timer : nullptr;
}

// One sequence in fifty goes through known findings, so that the report can say when each was last seen.
Walker::Walker(Territory& territory, Duration time_left)
    : territory_(territory),
      space_(territory.current_space()),
      node_(space_->starts().front()),
      time_left_(time_left),
      steers_round_(territory.avoided.empty() || !territory.dice.chance(0.02)) {}

void Walker::judged(const Step& step, const Situation& situation) {
  declined_.clear();
  progress_.resize(territory_.avoided.size());
  for (const ItemId item : situation.taken) {
    territory_.experience.record_covered(item);
    if (step.kind == Step::Kind::call && situation.latency > 0s)
      territory_.latencies[item] = situation.latency;
    for (std::size_t i = 0; i < progress_.size(); ++i) {
      const std::vector<ItemId>& lead_up = territory_.avoided[i].lead_up;
      if (progress_[i] < lead_up.size() && lead_up[progress_[i]] == item) ++progress_[i];
    }
  }
  if (situation.latency > 0s) territory_.usual_latency += (situation.latency - territory_.usual_latency) / 8;
  if (step.kind == Step::Kind::wait && !territory_.abilities.test_clock) {
    time_left_ -= scaled(step.delay, 1 / territory_.abilities.clock_speed);
  }
}

bool Walker::declined(const Step& step) {
  for (const Call& call : step.calls) declined_.push_back(call.event);
  return true;
}

bool Walker::is_avoided(ItemId item, Step::Kind kind) const {
  for (std::size_t i = 0; i < territory_.avoided.size(); ++i) {
    const Cause& cause = territory_.avoided[i];
    if (!steers_round_ && !cause.harmful) continue;
    if (cause.item == item && cause.kind == kind &&
        (i < progress_.size() ? progress_[i] : 0) == cause.lead_up.size())
      return true;
  }
  return false;
}

Duration Walker::real_length(NodeId from, const Edge& edge) const {
  if (territory_.abilities.test_clock) return 0s;
  return scaled(space_->step_of(from, edge).delay, 1 / territory_.abilities.clock_speed);
}

bool Walker::may_take(NodeId from, const Edge& edge) const {
  const Abilities& abilities = territory_.abilities;
  if (edge.timer) {
    if (abilities.mix.wait == 0 || is_avoided(edge.item, Step::Kind::wait)) return false;
    const bool fits = scaled(real_length(from, edge), 1.1) <= time_left_;
    if (!fits) territory_.too_long.insert(*edge.timer);
    return fits;
  }
  const EventId event = edge.call.event;
  return (edge.effect == Effect::refuse ? abilities.mix.invalid : abilities.mix.valid) > 0 &&
         abilities.events[event].weight > 0 && std::ranges::count(declined_, event) == 0 &&
         !is_avoided(edge.item, Step::Kind::call);
}

double Walker::cost_of(NodeId from, const Edge& edge) const {
  constexpr double steps_a_second = 20;
  return edge.timer ? 1 + steps_a_second * in_seconds(real_length(from, edge)) : 1;
}

bool Walker::locate(const Situation& situation) {
  const auto is_here = [&](const Configuration* possible) {
    return *possible == space_->configuration(node_);
  };
  if (std::ranges::any_of(situation.configurations, is_here)) return true;
  node_ = space_->node_of(*situation.configurations.front());
  return false;
}

bool Walker::leave_overgrown_space(const Situation& situation) {
  if (!territory_.is_overgrown(*space_)) return false;
  space_ = territory_.current_space();
  node_ = space_->node_of(*situation.configurations.front());
  return true;
}

Step Walker::take(const Edge& edge, const Situation& situation) {
  Step step = space_->step_of(std::exchange(node_, edge.to), edge);
  if (const RunningTimer* timer = edge.timer ? find_timer(situation, edge) : nullptr)
    step.delay = wait_past(*timer);
  return step;
}

Path Walker::way_to(NodeId from, const std::function<bool(NodeId, const Edge&)>& wanted) const {
  Frontier frontier(from, 0, most_nodes_searched(territory_.model));
  while (const auto place = frontier.next()) {
    for (const Edge* edge : space_->moves(place->node)) {
      if (!may_take(place->node, *edge) || edge->effect == Effect::unclear) continue;
      if (wanted(place->node, *edge)) return frontier.path(edge);
      frontier.follow(*edge);
    }
  }
  return {};
}

}  // namespace misstep
