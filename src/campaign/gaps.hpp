#pragma once

#include <map>

#include "bookkeeper.hpp"

namespace misstep {

// What a run could not judge, and why, so that its silence is never taken for a pass.
class Gaps {
 public:
  Gaps(const Executor& executor, Bookkeeper& books) : executor_(executor), books_(books) {}

  void take_inconclusive(const Trace& trace);
  // About once a second. Sequences that sleep on timers, or make room for an investigation, are not stalled.
  void watch_progress(bool is_idle_by_design);
  bool has_met_trouble() const { return !last_trouble_.empty(); }

  std::string why_nothing_was_judged() const;
  // Empty where enough of the run was judged.
  std::string why_too_little_was_judged() const;
  void write_notes();

 private:
  struct Tries {
    std::uint64_t count = 0;
    std::string trouble;
  };

  const Executor& executor_;
  Bookkeeper& books_;
  std::string last_trouble_;
  std::map<std::pair<StateId, EventId>, Tries> by_cell_;
  Tries unprepared_;  // sequences that had no entity to begin with

  // While the target is up and no step is judged, the time is `quiet_`. It is `stalled_` once there is a
  // reason for that other than slow replies.
  Duration quiet_{};
  Duration stalled_{};
  // Of that, what 429s took since the last judged step, and before it. A quota that comes back is no failure.
  Duration throttled_{};
  Duration waited_out_{};
  std::string quiet_cause_;
  std::string stall_cause_;
  Duration watched_until_{};
  std::uint64_t steps_seen_ = 0;
};

}  // namespace misstep
