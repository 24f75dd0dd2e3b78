#pragma once

#include <algorithm>
#include <optional>
#include <unordered_set>
#include <vector>

#include "misstep/model/state_space.hpp"

namespace misstep {

using Path = std::vector<const Edge*>;

// The queue of a breadth-first search over places, which remembers the way to each. A place is a node,
// and a number for whatever else the search keeps track of.
class Frontier {
 public:
  struct Place {
    NodeId node{};
    std::uint32_t extra = 0;
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    const Edge* via = nullptr;
  };

  Frontier(NodeId start, std::uint32_t extra, std::size_t most_places) : most_places_(most_places) {
    is_new(start, extra);
    places_.push_back({start, extra});
  }

  // The next place, nearest first.
  std::optional<Place> next() {
    return taken_ < places_.size() ? std::optional(places_[taken_++]) : std::nullopt;
  }

  // Adds where `edge` leads from the present place.
  void follow(const Edge& edge, std::uint32_t extra = 0) {
    if (places_.size() == most_places_ || !is_new(edge.to, extra)) return;
    places_.push_back({edge.to, extra, taken_ - 1, places_[taken_ - 1].depth + 1, &edge});
  }

  // The way to the present place, and on over `last`.
  Path path(const Edge* last = nullptr) const {
    Path edges;
    if (last != nullptr) edges.push_back(last);
    for (const Place* place = &places_[taken_ - 1]; place->via != nullptr; place = &places_[place->parent]) {
      edges.push_back(place->via);
    }
    std::ranges::reverse(edges);
    return edges;
  }

 private:
  bool is_new(NodeId node, std::uint32_t extra) {
    if (extra != 0) return seen_with_extra_.insert(std::uint64_t{extra} << 32U | index_of(node)).second;
    if (seen_.size() <= index_of(node)) seen_.resize(2 * index_of(node) + 64);
    return std::exchange(seen_[index_of(node)], 1) == 0;
  }

  std::vector<Place> places_;
  std::uint32_t taken_ = 0;
  std::size_t most_places_;
  std::vector<char> seen_;
  std::unordered_set<std::uint64_t> seen_with_extra_;
};

// Enough for every state of a large table, and for a few thousand values of a small model's variables.
inline std::size_t most_nodes_searched(const Model& model) {
  return 3000 + 2 * model.states.size();
}

}  // namespace misstep
