#pragma once

#include <deque>
#include <span>
#include <vector>

#include "misstep/model/failure.hpp"
#include "misstep/model/step_source.hpp"
#include "misstep/oracle/operation.hpp"
#include "misstep/oracle/possibility.hpp"

namespace misstep {

enum class Verdict {
  consistent,
  diverged,      // nothing that the model allows explains it
  unspecified,   // a call may have landed on "?" or `skip`, after which anything may be true
  outdated,      // a request may have taken effect when a value in it was not the true one
  inconclusive,  // too much may be true to keep track of
};

class Linearizer;

// Follows one sequence as the set of all that may be true; a divergence is that set going empty.
// Wherever it must approximate, it errs toward a larger set, and so toward silence.
class Oracle {
 public:
  static constexpr std::size_t most_flights = 6;

  // The entities came to be at some time from `created_from` to `created_by`.
  Oracle(const Model& model, const Timing& timing, Instant created_from, Instant created_by);
  ~Oracle();

  // Up to four calls that may overlap, or one read. All earlier ones have been judged.
  // Only a consistent verdict changes the oracle.
  Verdict judge(std::span<const Operation> operations);
  // Why the operations that were just judged diverge. `waited` allows timers to be blamed.
  Failure explain(std::span<const Operation> operations, bool waited) const;

  // Lets timers fire and calls in the air land, as far as they may have by `now`.
  Verdict pass_time(Instant now);
  // The test clock was moved by a request that ended at `moved`.
  void advance_clock(Duration move, Instant moved);
  // Whether a timer is past due on the test clock, yet was not seen to fire.
  bool has_overdue_timer() const;
  // Whether a timer may have fired unseen in this time, or a call in the air landed.
  bool may_have_changed(Instant from, Instant until) const;

  // Whether any of these calls, if it took effect from `from` to `until`, could land on `effect`.
  bool may_land_on(Effect effect, std::span<const Call> calls, Instant from, Instant until) const;
  // Whether a premise may be untrue when its operation takes effect, whatever the outcomes are.
  bool may_be_outdated(std::span<const Operation> operations) const;

  std::span<const Possibility> possibilities() const { return possibilities_; }
  // Fills in all but the latency, and adds to `taken` what was exercised since the last call.
  void describe(Instant now, Situation& situation);

 private:
  // A configuration that a lagging read may still show.
  struct Past {
    Configuration configuration;
    Instant until;
  };

  bool explains(std::span<const Possibility> from, const Operation& operation) const;
  bool blame_timer(std::span<const Possibility> from, const Operation& operation, Failure& failure) const;
  Window window_of(const Operation& operation) const;
  Duration clock_at(Instant instant) const;
  void search_all_outcomes(std::span<const Operation> operations) const;
  bool is_stale(const Operation& read);

  const Model& model_;
  Timing timing_;
  std::vector<Possibility> possibilities_;
  std::vector<Possibility> last_seen_;  // as they were before time alone moved them on; else empty
  std::vector<Flight> flights_;
  std::deque<Past> past_;
  std::vector<std::pair<Instant, Duration>> clock_moves_;  // from each instant on, the test clock showed this
  std::vector<ItemId> taken_;
  std::unique_ptr<Linearizer> linearizer_;  // kept for its buffers
};

}  // namespace misstep
