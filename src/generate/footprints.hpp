#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "misstep/core/hash.hpp"
#include "misstep/model/state_space.hpp"

namespace misstep {

// A set of items. In a larger table several items share a bit.
using ItemBits = std::bitset<512>;

inline std::size_t bit_of(ItemId item) {
  return index_of(item) % ItemBits().size();
}

// What a step's gain depends on, of the steps before it; cheap enough to carry along each way that is
// weighed.
struct Recent {
  ItemBits seen;
  std::optional<ItemId> previous;
  std::array<std::optional<ItemId>, 2> earlier;  // the two steps before that
  std::uint32_t streak = 0;                      // of `previous`
  std::array<std::uint64_t, 4>
      chains{};  // hashes of the last 1, 2, 3 and 4 accepted transitions; 0 before there are

  Recent after(ItemId item, bool accepted) const {
    Recent next{seen, item, {previous, earlier[0]}, previous == item ? streak + 1 : 1, chains};
    next.seen.set(bit_of(item));
    if (!accepted) return next;
    next.chains[0] = mixed(1, index_of(item));
    for (std::size_t i = 1; i < chains.size(); ++i)
      next.chains[i] = chains[i - 1] != 0 ? mixed(chains[i - 1], index_of(item)) : 0;
    return next;
  }
};

// What one sequence has done to its entities.
struct Footprints {
  Recent recent;
  std::vector<std::uint16_t> counts;  // by transition; grown as needed

  std::uint32_t count_of(ItemId item) const {
    return index_of(item) < counts.size() ? counts[index_of(item)] : 0;
  }
};

}  // namespace misstep
