#pragma once

#include <vector>

#include "misstep/model/state_space.hpp"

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
  // Whether there is no way back.
  bool is_one_way(ItemId item) const {
    return components_[items_[item].from] != components_[items_[item].to];
  }
  bool is_dead_end(StateId state) const { return exits_[state].empty(); }
  std::vector<bool> reachable_from(StateId state) const;
  // How many runs of `length` accepted transitions there are.
  double chain_count(std::size_t length) const;

 private:
  void find_components();

  Indexed<ItemId, Item> items_;
  Indexed<StateId, std::vector<ItemId>> by_state_;
  Indexed<StateId, std::vector<StateId>> exits_;
  Indexed<StateId, std::size_t> components_;
};

}  // namespace misstep
