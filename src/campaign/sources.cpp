#include "sources.hpp"

#include <algorithm>

namespace misstep {

std::optional<Step> PlannedSteps::next(const Situation& situation) {
  std::optional<Step> step = steps_.next(situation);
  if (!step || step->kind != Step::Kind::wait) return step;
  const Duration planned = step->delay;
  for (const RunningTimer& timer : situation.timers) {
    if (timer.earliest <= planned && timer.latest < 3 * planned + std::chrono::seconds(1)) {
      step->delay = std::max<Duration>(
          step->delay, std::chrono::ceil<std::chrono::milliseconds>(scaled(timer.latest, 1.02)));
    }
  }
  return step;
}

std::optional<Step> CountedSteps::next(const Situation& situation) {
  cut_short_ = counters_.should_end();
  if (cut_short_) return std::nullopt;
  std::optional<Step> step = source_.next(situation);
  aimed_at_.clear();
  if (!step || step->kind != Step::Kind::interrupt) return step;
  // Whether a broken-off call lands is the system's choice; the transition has been tested either way.
  const Configuration& from = *situation.configurations.front();
  const Model& model = counters_.model;
  if (!from.unsettled.empty()) return step;
  for (const Successor& way :
       successors(model, from, with_computed_arguments(model, from, step->calls.front()))) {
    if (way.effect() == Effect::accept) aimed_at_.push_back(item_of(model, *way.transition));
  }
  return step;
}

void CountedSteps::judged(const Step& step, const Situation& situation) {
  ++counters_.steps;
  for (const ItemId item : step.kind == Step::Kind::interrupt ? aimed_at_ : situation.taken) {
    counters_.coverage.record(step.kind, item, previous_);
  }
  if (step.kind == Step::Kind::interrupt) previous_.reset();
  if (situation.latency > Duration::zero())
    counters_.charts.record(step.calls.front().event, situation.latency);
  source_.judged(step, situation);
}

}  // namespace misstep
