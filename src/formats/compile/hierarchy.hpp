#pragma once

#include <map>
#include <optional>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

// Where an entity is in a chart. Each standing becomes one state of the flat model.
struct Standing {
  std::vector<PlaceId> active;      // sorted, so the root comes first
  std::vector<PlaceId> remembered;  // sorted: where history would resume

  auto operator<=>(const Standing&) const = default;
  bool is_active(PlaceId place) const;
};

struct Move {
  Standing standing;
  std::vector<PlaceId> entered;
};

// How a chart's states are entered and left.
class Hierarchy {
 public:
  explicit Hierarchy(const Chart& chart);

  // Whether each leaf is exactly one standing.
  bool is_plain() const { return plain_; }

  // Every way of going on from `move` to `target`: more than one where a region has several starts.
  std::vector<Move> go(Move move, PlaceId target, std::optional<History> history = {}) const;

  // Without what it remembers of composites that it can never enter again.
  Standing with_useful_memory(Standing standing) const;

  // The active places, each after those inside it, and regions in their written order.
  std::vector<PlaceId> innermost_first(const Standing& standing) const;

  // Whether every region of an active composite is in a state with no way out.
  bool is_done(const Standing& standing, PlaceId composite) const;

 private:
  struct Goal {
    PlaceId target;
    std::optional<History> history;
  };

  void note_arrows(PlaceId from, const std::vector<Alternative>& alternatives);
  PlaceId outermost_around(PlaceId place) const;
  bool may_return(PlaceId from, PlaceId to) const;
  void remember(PlaceId composite, History history);
  std::optional<PlaceId> member_of(const std::vector<PlaceId>& places, PlaceId parent,
                                   std::size_t region) const;
  void leave(Move& move, PlaceId place) const;
  void leave_regions(Move& move, PlaceId composite) const;
  std::vector<Move> enter(Move move, PlaceId place, const Goal& goal, bool resuming) const;
  std::vector<Move> enter_regions(Move move, PlaceId composite, const Goal& goal, bool resuming) const;
  std::optional<PlaceId> toward(PlaceId composite, PlaceId target) const;
  void collect(const Standing& standing, PlaceId place, std::vector<PlaceId>& order) const;

  const Chart& chart_;
  Indexed<PlaceId, History> memory_;  // how much of each composite some way of entering it asks for
  // Among outermost states: where each is entered from, and once asked for, all that lead to it.
  Indexed<PlaceId, std::vector<PlaceId>> sources_;
  mutable std::map<PlaceId, std::vector<bool>> leading_to_;
  bool plain_ = true;
};

}  // namespace misstep
