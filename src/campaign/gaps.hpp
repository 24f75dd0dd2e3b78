#pragma once

#include <map>

#include "bookkeeper.hpp"

namespace misstep {

// What a run could not judge, and why, so that its silence is never taken for a pass.
class Gaps {
 public:
  Gaps(const Executor& executor, Bookkeeper& books) : executor_(executor), books_(books) {}

  void take_inconclusive(const Trace& trace);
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

  void count_stall();

  const Executor& executor_;
  Bookkeeper& books_;
  std::string last_trouble_;
  std::map<std::pair<StateId, EventId>, Tries> by_cell_;
  Tries unprepared_;  // sequences that had no entity to begin with
  // Time between two inconclusive sequences in which the target was up, and no step was judged.
  Duration stalled_{};
  std::string stall_cause_;
  std::optional<Instant> last_at_;
  std::uint64_t steps_at_last_ = 0;
};

}  // namespace misstep
