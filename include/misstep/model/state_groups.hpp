#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "misstep/core/id.hpp"

namespace misstep {

// States with the same number are in one group.
using StateGroups = Indexed<StateId, std::uint32_t>;

// Moore's algorithm: splits the groups until `behaviour_of(state, groups)` is the same for all of each.
// A long chain takes as many rounds as it has states. Gives nothing where `most_rounds` are not enough.
template <typename BehaviourOf>
std::optional<StateGroups> refined(StateGroups groups, std::size_t most_rounds,
                                   const BehaviourOf& behaviour_of) {
  using Key = std::pair<std::uint32_t, decltype(behaviour_of(StateId{}, groups))>;
  std::size_t count = std::set(groups.begin(), groups.end()).size();
  for (std::size_t round = 0; round < most_rounds; ++round) {
    if (count == groups.size()) return groups;
    std::map<Key, std::uint32_t> numbers;
    StateGroups finer;
    for (const StateId state : groups.ids()) {
      finer.add(
          numbers.try_emplace(Key(groups[state], behaviour_of(state, groups)), numbers.size()).first->second);
    }
    if (std::exchange(count, numbers.size()) == numbers.size()) return groups;
    groups = std::move(finer);
  }
  return std::nullopt;
}

}  // namespace misstep
