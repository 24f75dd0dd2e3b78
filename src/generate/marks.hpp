#pragma once

#include <array>
#include <bitset>
#include <vector>

#include "layout.hpp"

namespace misstep {

// What the steps so far may have left in a system besides its state: the times, counts and caches that a
// handler might trip over. Each bit is one thing that is true now.
class Marks {
 public:
  enum Sort {
    never,         // the event has not been accepted
    due,           // it was accepted just n steps ago
    fresh,         // within n transitions
    stale,         // n transitions ago, or more
    counted,       // n times, or more
    later,         // after another was
    refused,       // it was refused within n steps, and not accepted since
    last_refusal,  // no other was refused since
    version,       // there have been just n transitions
    sort_count
  };
  // A square, with a column for each event and a row for each n. Further events share the columns.
  static constexpr std::size_t side = 11;
  using Bits = std::bitset<side * side>;

  const Bits& operator[](std::size_t sort) const { return bits_[sort]; }
  void follow(const Edge& edge);

 private:
  std::array<Bits, sort_count> bits_{Bits((1U << side) - 1)};  // `never`, of every event
};

// The marks with which each item has been tried.
class MarksTried {
 public:
  MarksTried(const Model& model, const Layout& layout);

  double gain(ItemId item, const Marks& marks) const;
  void record(ItemId item, const Marks& marks);

 private:
  using Tried = std::array<Marks::Bits, Marks::sort_count>;

  std::array<double, Marks::sort_count> worths_{};  // of one bit
  Indexed<ItemId, std::uint32_t> places_;           // in `tried_`; 0 until it is first tried
  std::vector<Tried> tried_;
};

}  // namespace misstep
