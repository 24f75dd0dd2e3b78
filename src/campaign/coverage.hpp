#pragma once

#include <optional>

#include "misstep/campaign/abilities.hpp"
#include "misstep/execute/trace.hpp"
#include "misstep/model/state_space.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// Keeps a result's table, coverage sets and questions up to date.
class Coverage {
 public:
  // Takes over what `result` already holds, where it is a resumed one. Throws InputError if that is of
  // another model.
  Coverage(const Config& config, Result& result);

  // `previous` is the sequence's last valid transition, which is brought up to date.
  void record(Step::Kind kind, ItemId item, std::optional<ItemId>& previous);
  void record_failure(const Signature& signature);
  // The trace ended on "?".
  void record_answer(const Trace& trace, const std::string& answer);
  std::uint64_t covered_count() const;
  bool is_reached(StateId state, EventId event) const;
  bool has_fired(TimerId timer) const;

 private:
  enum Set { states, valid, invalid, pairs, raced, interrupted, timed };
  static constexpr std::uint32_t none = UINT32_MAX;

  struct Places {
    std::uint32_t own = none;  // in the set of valid transitions, of invalid cells, or of timers
    std::uint32_t arrow = none;
    std::uint32_t first_pair = none;  // of those that begin with it
    std::uint32_t rank = 0;           // among the valid transitions from its state
    std::uint32_t raced = none;
    std::uint32_t interrupted = none;
  };

  void place_items(const Abilities& abilities, Result& fresh);
  void cover(Set set, std::size_t place) {
    if (place != none) result_.coverage[set].covered[place] = true;
  }
  void mark(StateId state, EventId event, CellMark from, CellMark to);

  const Model& model_;
  Result& result_;
  Indexed<TransitionId, Places> transitions_;
  std::vector<std::uint32_t> invalid_cells_;  // by cell
};

}  // namespace misstep
