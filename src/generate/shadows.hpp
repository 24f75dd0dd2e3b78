#pragma once

#include <vector>

#include "layout.hpp"
#include "misstep/model/breadth_first.hpp"
#include "misstep/model/visibility.hpp"

namespace misstep {

// Where states look alike, each item might lead to the wrong one unseen. These are the wrong targets
// that have not been ruled out.
class HiddenTargets {
 public:
  static constexpr std::size_t most_each = 32;

  HiddenTargets(const Layout& layout, const Visibility& visibility);

  bool exist() const { return !open_.empty(); }
  double worth() const { return worth_; }
  // What sending the item again is worth, for the chance to rule out more of its wrong targets.
  double gain(ItemId item) const;

  StateId target(ItemId item, std::size_t number) const;
  bool is_open(ItemId item, std::size_t number) const { return (open_[item] >> number & 1U) != 0; }
  void rule_out(ItemId item, std::size_t number) { open_[item] &= ~(1U << number); }
  void record_try(ItemId item) { tries_[item] = static_cast<std::uint8_t>(std::min(255, tries_[item] + 1)); }

 private:
  const Layout& layout_;
  const Visibility& visibility_;
  std::vector<std::vector<StateId>> lookalikes_;  // by look
  Indexed<ItemId, std::uint32_t> open_;
  Indexed<ItemId, std::uint8_t> tries_;
  double worth_ = 0;
};

// Follows, beside one sequence, where the system would be if one of its steps had led to a wrong target.
// A reply that would have differed there rules that target out.
class Shadows {
 public:
  Shadows(HiddenTargets& targets, const Visibility& visibility)
      : targets_(targets), visibility_(visibility) {}

  // What `edge` would rule out, less what it would leave no way to rule out.
  double gain(StateSpace& space, const Edge& edge) const;
  // The way to tell the present node from the shadow that stands for the most, and what that is worth.
  std::pair<Path, double> best_test(StateSpace& space, NodeId node) const;
  void follow(StateSpace& space, const Edge& edge);
  void clear() { shadows_.clear(); }

 private:
  using Guess = std::pair<ItemId, std::size_t>;
  struct Shadow {
    NodeId node{};
    std::vector<Guess> guesses;
  };

  void add(NodeId node, std::span<const Guess> guesses);

  HiddenTargets& targets_;
  const Visibility& visibility_;
  std::vector<Shadow> shadows_;
};

}  // namespace misstep
