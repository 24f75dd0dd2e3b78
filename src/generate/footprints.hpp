#pragma once

#include <array>
#include <vector>

#include "marks.hpp"
#include "misstep/core/hash.hpp"
#include "misstep/model/state_space.hpp"

namespace misstep {

// What a step's gain depends on, of the steps before it; cheap enough to carry along each way that is
// weighed.
struct Recent {
  static constexpr auto none = static_cast<ItemId>(UINT32_MAX);
  enum Tally { refused, refused_in_a_row, refused_on_balance };

  Marks marks;
  ItemId first = none;
  std::array<ItemId, 4> last{none, none, none, none};  // the latest first
  std::array<EventId, 2> events{};                     // of the first two of those
  // Hashes of the last 1, 2, 3 and 4 accepted transitions; 0 before there are so many.
  std::array<std::uint64_t, 4> chains{};
  std::array<std::uint32_t, 3> tallies{};
  std::uint32_t streak = 0;  // of the last item
  std::uint32_t turns = 0;   // steps in a row that were like the last but one, and unlike the last

  Recent after(const Edge& edge) const {
    Recent next = *this;
    const ItemId item = edge.item;
    if (first == none) next.first = item;
    next.last = {item, last[0], last[1], last[2]};
    next.events = {edge.call.event, events[0]};
    next.streak = item == last[0] ? streak + 1 : 1;
    next.turns = item == last[1] && item != last[0] ? turns + 1 : 0;
    next.marks.follow(edge);
    if (edge.effect != Effect::accept) {
      for (std::uint32_t& tally : next.tallies) ++tally;
      return next;
    }
    if (tallies[refused_on_balance] > 0) --next.tallies[refused_on_balance];
    next.tallies[refused_in_a_row] = 0;
    next.chains[0] = mixed(1, index_of(item));
    for (std::size_t i = 1; i < chains.size(); ++i)
      next.chains[i] = chains[i - 1] != 0 ? mixed(chains[i - 1], index_of(item)) : 0;
    return next;
  }
};

// The steps of one sequence that may yet turn out to be the cause of a later failure.
struct Trail {
  struct Cause {
    std::uint16_t item = 0;
    bool is_second = false;  // time that it was taken
  };
  struct Standing {
    std::uint16_t tried = 0;    // the item has been taken after this many of `causes`
    std::uint16_t weighed = 0;  // `untried` is the worth of those from there to here
    float untried = 0;
    std::uint8_t times = 0;  // up to 2
  };

  std::vector<Cause> causes;
  mutable std::vector<Standing> items;  // empty until the first step
};

// What one sequence has done to its entities.
struct Footprints {
  Recent recent;
  Trail trail;
  std::vector<std::uint16_t> counts;  // by transition; grown as needed

  std::uint32_t count_of(ItemId item) const {
    return index_of(item) < counts.size() ? counts[index_of(item)] : 0;
  }
};

}  // namespace misstep
