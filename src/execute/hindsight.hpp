#pragma once

#include <deque>

#include "conversation.hpp"
#include "misstep/oracle/oracle.hpp"

namespace misstep {

// The latest replies of one sequence, to tell in hindsight whether the target may have lost its entities.
class Hindsight {
 public:
  Hindsight(const Model& model, const Timing& timing, Instant created_from, Instant created_by)
      : model_(model), timing_(timing), created_from_(created_from), created_by_(created_by) {}

  // The answers to one read, or to the calls of one step; and then what the oracle is given of them, if
  // anything.
  void add(std::span<const Answer> answers);
  void add(std::span<const Operation> operations);

  // For a sequence that has just failed.
  Loss loss() const;
  // For one that has not: whether its replies rule out that it was lost at that time too.
  bool has_outlived(const Loss& loss) const;
  Instant known_since() const { return entries_.empty() ? Instant::max() : entries_.front().previous_sent; }

 private:
  struct Entry {
    Instant previous_sent;
    Instant sent;
    Instant received;
    bool may_be_gone = false;
    bool follows_race = false;
    bool is_whole_race = false;  // one that lost no connection, as it would in a restart
    std::vector<Operation> operations;
  };
  using Place = std::deque<Entry>::const_iterator;

  // Whether all from `first` on is what an entity would give that was lost just before.
  bool fits_gone(const Place& first) const;
  bool fits_fresh_start(const Place& first) const;

  const Model& model_;
  Timing timing_;
  Instant created_from_;
  Instant created_by_;
  std::deque<Entry> entries_;
  std::vector<Operation> spare_;  // of the entry last dropped, for the memory that they hold
};

}  // namespace misstep
