#include "waits.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

// One for each timer that runs at the node, and is short enough to have had a part in the failure.
Steps half_way_waits(const Subject& subject, NodeId node) {
  StateSpace& space = subject.navigator.space();
  Steps waits;
  for (const Edge* edge : space.moves(node)) {
    if (!edge->timer) continue;
    const Duration length = space.step_of(node, *edge).delay;
    if (length <= 4 * subject.elapsed) waits.push_back(Step::wait(rounded_up(length / 2)));
  }
  return waits;
}

}  // namespace

Candidates with_longer_waits(Candidates candidates, FaultKind kind) {
  Candidates all;
  for (Steps& candidate : candidates) {
    Steps longer = candidate;
    Duration total{};
    Step* last = nullptr;
    for (Step& step : longer) {
      if (step.kind == Step::Kind::wait) total += (last = &step)->delay;
    }
    all.push_back(std::move(candidate));
    if (last == nullptr) continue;
    last->delay = rounded_up(last->delay + total / 8);
    all.insert(kind == FaultKind::timer_early ? all.end() : all.end() - 1, std::move(longer));
  }
  return all;
}

Candidates with_safer_waits(const Steps& steps, FaultKind kind) {
  auto waits = steps | std::views::filter([](const Step& step) { return step.kind == Step::Kind::wait; }) |
               std::views::transform(&Step::delay);
  const auto count = std::ranges::distance(waits);
  const bool is_early = kind == FaultKind::timer_early;
  if (count == 0 || (count == 1 && is_early)) return {};
  // An event between two waits tells most where it comes half-way.
  const Duration total = std::accumulate(waits.begin(), waits.end(), Duration::zero());
  const Duration each =
      rounded_up(is_early ? scaled(std::ranges::max(waits), 0.85) : scaled(total / count, 1.2));
  Steps even = steps;
  for (Step& step : even) {
    if (step.kind == Step::Kind::wait) step.delay = each;
  }
  return {even};
}

Candidates with_delays_as_waits(const Subject& subject) {
  constexpr std::size_t most = 4;
  const Steps& steps = subject.steps;
  Duration delays = subject.elapsed;
  for (const Step& step : steps) delays -= step.kind == Step::Kind::wait ? step.delay : Duration::zero();
  Candidates candidates;
  if (delays > Duration::zero() && steps.back().kind != Step::Kind::wait) {
    // The timer may have struck between the last step and its read, or just before that step.
    for (const Step& wait : half_way_waits(subject, subject.route.back().edge.to))
      candidates.emplace_back(steps).push_back(wait);
    for (const Step& wait : half_way_waits(subject, subject.route.back().from))
      candidates.push_back(spliced(steps, steps.size() - 1, steps.size() - 1, {&wait, 1}));
  }
  for (std::size_t index = steps.size();
       index-- > 0 && delays > Duration::zero() && candidates.size() < most;) {
    if (steps[index].kind == Step::Kind::wait)
      candidates.emplace_back(steps)[index].delay = rounded_up(steps[index].delay + scaled(delays, 1.2));
  }
  return candidates;
}

Candidates wait_among_idle_steps(const Subject& subject) {
  const Steps& steps = subject.steps;
  if (subject.elapsed == Duration::zero() || std::ranges::count(steps, Step::Kind::wait, &Step::kind) == 0)
    return {};
  const auto is_idle = [&](std::size_t index) {
    return steps[index].kind == Step::Kind::call && subject.route[index].edge.to == subject.route[index].from;
  };
  Candidates candidates;
  if (is_idle(steps.size() - 1)) {  // its read may have shown no more than what the time had done
    Steps moves;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      if (!is_idle(index)) moves.push_back(steps[index]);
    }
    for (const Step& wait : half_way_waits(subject, subject.route.back().from))
      candidates.emplace_back(moves).push_back(wait);
  }
  for (std::size_t from = 0, to = 0; from < steps.size(); from = ++to) {
    while (to + 1 < steps.size() && is_idle(to)) ++to;
    if (to - from < 3) continue;
    for (const Step& wait : half_way_waits(subject, subject.route[from].from)) {
      for (const Steps& instead : {Steps{wait}, Steps{wait, steps[to - 1]}, Steps{steps[from], wait},
                                   Steps{steps[from], wait, steps[to - 1]}})
        candidates.push_back(spliced(steps, from, to, instead));
    }
  }
  return candidates;
}

// Steps that change nothing, and the pause after an interrupt, may have done no more than pass the time.
Candidates wait_instead(const Subject& subject) {
  const auto may_have_fired = [&](const Timer& timer) {
    return timer.kind == Timer::Kind::within || timer.unit <= 4 * subject.elapsed;
  };
  // The system may also have a timer that the model lacks, which is worth a short wait to rule out.
  const bool is_mysterious =
      !subject.explained && is_plain(subject.steps) && subject.elapsed < std::chrono::seconds(1);
  if (subject.elapsed == Duration::zero()) return {};
  if (!is_mysterious && std::ranges::none_of(subject.navigator.model().timers, may_have_fired)) return {};
  Steps moves;
  std::size_t idle = 0;  // steps since the last move
  for (std::size_t index = 0; index < subject.steps.size(); ++index) {
    const Step& step = subject.steps[index];
    if (step.kind == Step::Kind::wait) return {};
    ++idle;
    if (subject.route[index].edge.to == subject.route[index].from) continue;
    if (index + 1 < subject.steps.size()) idle = 0;
    moves.push_back(step.kind == Step::Kind::interrupt ? Step::of(step.calls.front()) : step);
  }
  Candidates candidates;
  // A timer that fires early shows only with a wait of about the time that was spent in the last state.
  const double in_last_state = 1.1 * static_cast<double>(idle) / static_cast<double>(subject.steps.size());
  for (const double times : {2.0, 8.0, in_last_state}) {
    const Steps wait{Step::wait(rounded_up(scaled(subject.elapsed, times)))};
    Steps waiting = spliced(moves, moves.size(), moves.size(), wait);
    candidates.push_back(waiting);
    // The last step may be needed to show what the wait did.
    const bool last_moves = subject.route.back().edge.to != subject.route.back().from;
    if (last_moves) waiting.erase(waiting.end() - 2);
    waiting.push_back(subject.steps.back());
    candidates.push_back(std::move(waiting));
  }
  return candidates;
}

}  // namespace misstep
