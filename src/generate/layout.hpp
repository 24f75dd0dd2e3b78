#pragma once

#include <algorithm>
#include <vector>

#include "misstep/model/state_space.hpp"
#include "priors.hpp"

namespace misstep {

// The shape of the table, with its guards ignored.
class Layout {
 public:
  struct Item {
    StateId from{};
    StateId to{};
    std::optional<EventId> event;
    Effect effect = Effect::skip;  // also for the refusal of a cell that never refuses

    bool exists() const { return effect != Effect::skip; }
    bool accepts() const { return effect == Effect::accept; }
  };

  explicit Layout(const Model& model);

  const Indexed<ItemId, Item>& items() const { return items_; }
  const std::vector<ItemId>& items_of(StateId state) const { return by_state_[state]; }
  std::size_t state_count() const { return by_state_.size(); }
  // These three are at least 1. In a table that is nearly all valid, the few refusals are not each that much
  // likelier to be wrong, so they count as half of it.
  double existing_count() const { return existing_; }
  double valid_count() const { return valid_; }
  double invalid_count() const { return std::max(existing_ - valid_, existing_ / 2); }
  // Of the faults that depend on history, the share that shows in one item.
  double share_of_transition() const { return prior::shows_in_valid_cell / valid_count(); }
  double share_of_refusal() const { return (1 - prior::shows_in_valid_cell) / invalid_count(); }
  double share_of(ItemId item) const {
    return !items_[item].exists() ? 0 : items_[item].accepts() ? share_of_transition() : share_of_refusal();
  }
  // Whether there is no way back.
  bool is_one_way(ItemId item) const {
    return components_[items_[item].from] != components_[items_[item].to];
  }
  bool is_dead_end(StateId state) const { return exits_[state].empty(); }
  // From 0 at the start to 1 for the states that take the most steps to reach.
  double remoteness(StateId state) const { return remoteness_[state]; }
  std::vector<bool> reachable_from(StateId state) const;
  // How many runs of `length` accepted transitions there are.
  double chain_count(std::size_t length) const;

 private:
  void find_components();
  void measure_remoteness(const Model& model);

  Indexed<ItemId, Item> items_;
  Indexed<StateId, std::vector<ItemId>> by_state_;
  Indexed<StateId, std::vector<StateId>> exits_;
  Indexed<StateId, std::size_t> components_;
  Indexed<StateId, double> remoteness_;
  double existing_ = 1;
  double valid_ = 1;
};

}  // namespace misstep
