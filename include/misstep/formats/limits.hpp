#pragma once

#include <cstddef>

// What a model may hold. docs/formats.md states these.
namespace misstep {

inline constexpr std::size_t most_states = 100'000;
inline constexpr std::size_t most_cells = 4'000'000;
inline constexpr std::size_t most_transitions = 3'000'000;
inline constexpr std::size_t most_entities = 16;
// States that parallel regions and history may add to those written.
inline constexpr std::size_t most_combined_states = 10'000;
// Ways in which one event may go in one state.
inline constexpr std::size_t most_ways = 10'000;
inline constexpr std::size_t most_nesting = 12;
inline constexpr std::size_t most_active_states = 100;

}  // namespace misstep
