#include "deadlines.hpp"

#include <algorithm>

namespace misstep {
namespace {

using Deadline = Possibility::Deadline;

// The shortest and the longest, since the length may hang on a variable that any() left open.
Window lengths_of(const Model& model, const Configuration& configuration, EntityId entity, TimerId timer) {
  const Duration at_low = timer_length(model, configuration, entity, timer);
  if (configuration.unsettled.empty()) return {at_low, at_low};
  Configuration highest = configuration;
  for (const auto& [position, range] : configuration.unsettled) highest.values[position] = range.high;
  const Duration at_high = timer_length(model, highest, entity, timer);
  return {std::min(at_low, at_high), std::max(at_low, at_high)};
}

Window due_window(const Timer& timer, const Window& lengths, const Timing& timing, const Window& started) {
  const Duration slack = timing.test_clock ? Duration::zero() : timing.slack;
  const double pace = timing.test_clock ? 1 : 1 / timing.speed;
  const Duration least =
      timer.kind == Timer::Kind::after ? scaled(lengths.earliest, pace) - slack : Duration::zero();
  return {started.earliest + std::max(least, Duration::zero()),
          started.latest + scaled(lengths.latest, pace) + slack};
}

}  // namespace

void update_deadlines(const Model& model, const Timing& timing, Possibility& possibility, EntityId entity,
                      std::span<const TimerId> restarts, const Window& when) {
  if (model.timers.empty()) return;
  const Configuration& configuration = possibility.configuration;
  const auto own = std::ranges::equal_range(possibility.deadlines, entity, {}, &Deadline::entity);
  std::vector<Deadline> updated;
  for (const StateTimer& timer : model.states[configuration.states[entity]].timers) {
    const auto running = std::ranges::find(own, timer.timer, &Deadline::timer);
    if (running != own.end() && std::ranges::count(restarts, timer.timer) == 0) {
      updated.push_back(*running);
      continue;
    }
    const Window lengths = lengths_of(model, configuration, entity, timer.timer);
    updated.push_back({entity, timer.timer, due_window(model.timers[timer.timer], lengths, timing, when)});
  }
  possibility.deadlines.insert(possibility.deadlines.erase(own.begin(), own.end()), updated.begin(),
                               updated.end());
}

bool same_but_for_time(const Possibility& left, const Possibility& right) {
  const auto has_run_out = [](const Deadline& deadline) { return deadline.due == never_due; };
  return left.configuration == right.configuration && left.in_air == right.in_air &&
         std::ranges::equal(left.deadlines, right.deadlines, {}, has_run_out, has_run_out);
}

bool covers_times(const Possibility& wide, const Possibility& narrow) {
  return wide.floor <= narrow.floor && std::ranges::equal(wide.deadlines, narrow.deadlines,
                                                          [](const Deadline& outer, const Deadline& inner) {
                                                            return outer.due.earliest <= inner.due.earliest &&
                                                                   outer.due.latest >= inner.due.latest;
                                                          });
}

void widen_to_cover(Possibility& wide, const Possibility& other) {
  wide.floor = std::min(wide.floor, other.floor);
  for (std::size_t i = 0; i < wide.deadlines.size(); ++i) {
    Window& due = wide.deadlines[i].due;
    due = {std::min(due.earliest, other.deadlines[i].due.earliest),
           std::max(due.latest, other.deadlines[i].due.latest)};
  }
}

}  // namespace misstep
