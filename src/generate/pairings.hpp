#pragma once

#include <vector>

#include "footprints.hpp"
#include "layout.hpp"

namespace misstep {

// Which items have been tried after which others, at any distance within one sequence.
class Pairings {
 public:
  // Its memory grows with the square of the items. In a larger table, pairs are left to long sequences and
  // luck.
  static constexpr std::size_t most_items = 4096;

  explicit Pairings(const Layout& layout);

  // What the item is worth after the causes on the trail, and as a cause for steps to come.
  double gain(ItemId item, const Trail& trail) const;
  void record(ItemId item, Trail& trail);

 private:
  struct Pair {
    std::uint8_t sequences : 3 = 0;  // that have tried it
    bool after_two : 1 = false;
  };
  struct Known {
    std::vector<Pair> causes;     // by item; empty until this one is first tried
    float worth = 0;              // of a pair in which it is the later one
    std::array<float, 2> open{};  // the worth of those in which it is the earlier one: once, and twice
    std::uint16_t fruitless = 0;  // sequences in a row in which it was the earlier one of no new pair
  };

  float worth_of(Pair pair, bool is_second) const;

  Indexed<ItemId, Known> items_;
  std::array<float, 8> by_sequences_{};
};

}  // namespace misstep
