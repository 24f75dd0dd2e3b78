#pragma once

#include <set>
#include <unordered_map>

#include "misstep/shrink/shrink.hpp"

namespace misstep {

// Every candidate goes through here. It owns what "simpler" means, what counts as the same fault,
// the memory of what has been run, and the budget.
class Gate {
 public:
  struct Tally {
    int failures = 0;
    int runs = 0;
  };

  // Says whether an explanation expected this failure, though it is in another cell.
  using Foresight = std::function<bool(const Trial&)>;
  static inline const Foresight no_foresight;

  Gate(const Model& model, Trial original, Replay replay, const ShrinkOptions& options);

  const Trial& best() const { return best_; }
  // Every run that was judged, but for failures that are another fault's.
  const std::vector<Trial>& trials() const { return trials_; }
  bool is_spent() const;
  // Whether other failures than the original's own cell and kind may be the same fault.
  bool is_loose() const { return loose_ || !is_plain(best_.steps); }

  // Where runs have met with another fault.
  const std::vector<Signature>& other_failures() const { return other_failures_; }

  bool is_untried(const Steps& candidate) const { return tally_of(candidate).runs < repeats_; }
  // Runs the candidates in order until one is the new best, and says whether one is. With `foresight` they
  // are experiments, which need be no simpler than the best.
  Task<bool> try_candidates(const std::vector<Steps>& candidates, const Foresight& foresight = no_foresight);

  // Makes the first of these the best that fails at its last step twice in two runs, though it is no simpler.
  Task<> prefer(const std::vector<Steps>& candidates);

  // The last few sequences that were the best before it, and the original.
  std::vector<Steps> former_bests() const;

  // Runs the best until it has been run this often in all.
  Task<Tally> measure(int runs);
  // How often a candidate must pass before it is taken to pass.
  int repeats() const { return repeats_; }
  void set_repeats(int repeats) { repeats_ = repeats; }

 private:
  Task<> run_side_by_side(const std::vector<const Steps*>& batch, const Foresight& foresight);
  Task<> run_one(const Steps& steps, const Foresight& foresight);
  bool is_same_fault(const Trial& trial, const Foresight& foresight) const;
  void remember(const Trial& trial);
  Tally tally_of(const Steps& steps) const;

  Replay replay_;
  const ShrinkOptions& options_;
  Trial best_;
  std::vector<Trial> trials_;
  std::unordered_map<std::uint64_t, Tally> tallies_;  // by the hash of the steps
  std::vector<Signature> other_failures_;
  std::set<EventId> involved_;
  std::set<EventId> working_on_variables_;
  bool loose_;
  bool began_plain_;
  int repeats_ = 1;
  std::size_t steps_spent_ = 0;
};

}  // namespace misstep
