#include "gaps.hpp"

#include <spdlog/spdlog.h>

namespace misstep {
namespace {

// Fewer can be weather.
constexpr std::uint64_t telling_tries = 3;
constexpr Duration telling_stall = std::chrono::seconds(5);

}  // namespace

void Gaps::take_inconclusive(const Trace& trace) {
  if (trace.trouble != last_trouble_) spdlog::debug("a sequence could not be judged: {}", trace.trouble);
  last_trouble_ = trace.trouble;
  Result& result = books_.result();
  if (executor_.link().is_down()) {
    result.inconclusive += trace.records.empty() ? 0 : 1;
    return;
  }
  ++result.inconclusive;
  quiet_cause_ = trace.trouble;
  if (trace.records.empty()) {
    ++result.sequences;
    unprepared_ = {unprepared_.count + 1, trace.trouble};
  } else if (const StepRecord& last = trace.records.back();
             last.step.kind == Step::Kind::call && last.from.size() == 1) {
    Tries& tries = by_cell_[{last.from.front(), last.step.calls.front().event}];
    tries = {tries.count + 1, trace.trouble};
  }
}

void Gaps::watch_progress(bool is_idle_by_design) {
  const Link& link = executor_.link();
  const Duration before = std::exchange(watched_until_, books_.running_for());
  if (std::exchange(steps_seen_, books_.steps_of_this_run()) != books_.steps_of_this_run()) {
    quiet_ = {};
    waited_out_ += std::exchange(throttled_, {});
    return quiet_cause_.clear();
  }
  if (is_idle_by_design || link.is_down()) return;
  quiet_ += watched_until_ - before;
  if (quiet_ >= telling_stall && link.is_backing_off())
    quiet_cause_ = "the target answers 429, too many requests";
  if (quiet_cause_.empty()) return;
  if (stalled_ < telling_stall && stalled_ + quiet_ >= telling_stall)
    spdlog::warn("no step can be judged: {}", quiet_cause_);
  if (link.is_backing_off() || throttled_ > Duration::zero()) throttled_ += quiet_;
  stalled_ += std::exchange(quiet_, {});
  stall_cause_ = quiet_cause_;
}

std::string Gaps::why_nothing_was_judged() const {
  const Link& link = executor_.link();
  if (link.is_down()) return fmt::format("the target cannot be reached: {}", link.outages().back().cause);
  return last_trouble_.empty() ? "no step was answered" : "no step could be judged: " + last_trouble_;
}

std::string Gaps::why_too_little_was_judged() const {
  // A resumed run may spend all its time on the findings of the one before.
  if (books_.steps_of_this_run() == 0 && books_.result().findings.empty()) return why_nothing_was_judged();
  const Duration down = executor_.link().downtime();
  if (down + stalled_ - waited_out_ <= books_.running_for() / 2) return {};
  return down > stalled_ ? "the target was down for more than half of the run"
                         : "for more than half of the run no step could be judged: " + stall_cause_;
}

void Gaps::write_notes() {
  constexpr std::size_t most_cells_named = 10;
  const Result& result = books_.result();
  if (!result.trouble.empty()) return;
  if (stalled_ >= telling_stall) {
    books_.note(fmt::format("For {} no step could be judged: {}.",
                            to_text(std::chrono::floor<std::chrono::seconds>(stalled_)), stall_cause_));
  } else if (unprepared_.count >= telling_tries && 10 * unprepared_.count >= result.sequences) {
    books_.note(fmt::format("{} sequences could not begin: {}.", unprepared_.count, unprepared_.trouble));
  }
  const Model& model = *executor_.config().model;
  for (std::size_t named = 0; const auto& [cell, tries] : by_cell_) {
    if (tries.count < telling_tries || books_.coverage().is_reached(cell.first, cell.second)) continue;
    if (++named > most_cells_named) break;
    books_.note(fmt::format("Not judged: '{}' in '{}', in {} tries: {}.", model.events[cell.second].name,
                            model.states[cell.first].name, tries.count, tries.trouble));
  }
  for (const auto& [event, why] : executor_.unsendable_events()) {
    const auto is_reached = [&, its_event = event](StateId state) {
      return books_.coverage().is_reached(state, its_event);
    };
    if (std::ranges::none_of(model.states.ids(), is_reached))
      books_.note(fmt::format("Never sent: '{}': {}.", model.events[event].name, why));
  }
}

}  // namespace misstep
