#pragma once

#include <algorithm>

#include "misstep/model/breadth_first.hpp"

namespace misstep {

// How many steps of each item are planned and not yet sent.
using Claims = Indexed<ItemId, std::uint32_t>;

// The edges that a sequence means to take. They are claimed meanwhile, so that sequences side by side do not
// set out for the same thing.
class Itinerary {
 public:
  explicit Itinerary(Claims& claims) : claims_(claims) {}
  Itinerary(const Itinerary&) = delete;
  Itinerary& operator=(const Itinerary&) = delete;
  ~Itinerary() { clear(); }

  bool empty() const { return ahead_.empty(); }
  const Edge& next() const { return *ahead_.back().first; }

  void follow(const Path& path) {
    clear();
    for (const Edge* edge : path | std::views::reverse)
      ++claims_[ahead_.emplace_back(edge, edge->item).second];
  }
  void pop() {
    --claims_[ahead_.back().second];
    ahead_.pop_back();
  }
  void clear() {
    while (!empty()) pop();
  }

 private:
  Claims& claims_;
  std::vector<std::pair<const Edge*, ItemId>> ahead_;  // the next is last; the edges may go with their graph
};

}  // namespace misstep
