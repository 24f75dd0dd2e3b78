#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "misstep/model/state_space.hpp"
#include "misstep/oracle/possibility.hpp"

namespace misstep {

inline constexpr std::size_t most_overlapping = 4;

// One way to put some operations, timers and calls in the air one after another, and where it leads.
struct Ordering {
  // How far it has got with one operation.
  struct Progress {
    bool applied = false;
    bool read = false;
    const Transition* begun = nullptr;  // its `then` is still to come
    std::optional<ItemId> item;

    bool done() const { return applied && read && begun == nullptr; }
    bool operator==(const Progress&) const = default;
  };

  Possibility possibility;
  std::array<Progress, most_overlapping> progress;
  std::vector<ItemId> fired;  // the timers' transitions
};

class OrderSet {
 public:
  // Unless one that allows as much is there. Throws TooManyChoices where the set is full.
  void add(Ordering&& order);
  void clear();

  std::vector<Ordering>& orders() { return orders_; }
  const std::vector<Ordering>& orders() const { return orders_; }

 private:
  std::vector<Ordering> orders_;
  std::unordered_multimap<std::size_t, std::size_t> places_by_hash_;  // empty while there are few
};

}  // namespace misstep
