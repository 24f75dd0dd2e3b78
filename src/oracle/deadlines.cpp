#include "deadlines.hpp"

#include <algorithm>

namespace misstep {
namespace {

using Deadline = Possibility::Deadline;

Window due_window(const Timer& timer, Duration length, const Timing& timing, const Window& started) {
  const Duration slack = timing.test_clock ? Duration::zero() : timing.slack;
  if (!timing.test_clock) length = scaled(length, 1 / timing.speed);
  const Duration least = timer.kind == Timer::Kind::after ? std::max(Duration::zero(), length - slack) : Duration::zero();
  return {started.earliest + least, started.latest + length + slack};
}

}  // namespace

bool update_deadlines(const Model& model, const Timing& timing, Possibility& possibility, EntityId entity,
                      std::span<const TimerId> restarts, const Window& when) {
  if (model.timers.empty()) return false;
  const Configuration& configuration = possibility.configuration;
  const auto own = std::ranges::equal_range(possibility.deadlines, entity, {}, &Deadline::entity);
  std::vector<Deadline> updated;
  bool started = false;
  for (const StateTimer& timer : model.states[configuration.states[entity]].timers) {
    const auto running = std::ranges::find(own, timer.timer, &Deadline::timer);
    if (running != own.end() && std::ranges::count(restarts, timer.timer) == 0) {
      updated.push_back(*running);
      continue;
    }
    const Duration length = timer_length(model, configuration, entity, timer.timer);
    updated.push_back({entity, timer.timer, due_window(model.timers[timer.timer], length, timing, when)});
    started = true;
  }
  possibility.deadlines.insert(possibility.deadlines.erase(own.begin(), own.end()), updated.begin(), updated.end());
  return started;
}

bool same_but_for_time(const Possibility& left, const Possibility& right) {
  const auto has_run_out = [](const Deadline& deadline) { return deadline.due == never_due; };
  return left.configuration == right.configuration && left.in_air == right.in_air &&
         std::ranges::equal(left.deadlines, right.deadlines, {}, has_run_out, has_run_out);
}

bool covers_times(const Possibility& wide, const Possibility& narrow) {
  return wide.floor <= narrow.floor &&
         std::ranges::equal(wide.deadlines, narrow.deadlines, [](const Deadline& outer, const Deadline& inner) {
           return outer.due.earliest <= inner.due.earliest && outer.due.latest >= inner.due.latest;
         });
}

void widen_to_cover(Possibility& wide, const Possibility& other) {
  wide.floor = std::min(wide.floor, other.floor);
  for (std::size_t i = 0; i < wide.deadlines.size(); ++i) {
    Window& due = wide.deadlines[i].due;
    due = {std::min(due.earliest, other.deadlines[i].due.earliest), std::max(due.latest, other.deadlines[i].due.latest)};
  }
}

}  // namespace misstep
