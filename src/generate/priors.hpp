#pragma once

#include <array>
#include <cstdint>

// How likely each kind of fault is taken to be. A step is worth the share of these that it would be the first
// to expose. Only the proportions matter, and those loosely; bench/mutants measures what a change does.
namespace misstep::prior {

// A cell goes wrong…
inline constexpr double valid_cell = 0.5;                  // always
inline constexpr double invalid_cell = 0.8;                // always
inline constexpr double arguments = 0.6;                   // for some arguments only
inline constexpr double configuration = 0.15;              // for some values of the variables
inline constexpr double hidden_target = 1.0;               // by leading to a wrong state that looks right
inline constexpr double earlier_cause = 0.3;               // once another cell has been used
inline constexpr double missing_cause = 0.04;              // as long as another has not
inline constexpr double previous_step = 0.1;               // right after another
inline constexpr double recent_step = 0.1;                 // within three steps of another
inline constexpr double count = 0.5;                       // the n-th time
inline constexpr double streak = 0.45;                     // the n-th time in a row
inline constexpr std::array chain{0.1, 0.25, 0.06, 0.02};  // at the end of a run of 2, 3, 4 or 5 transitions

// Of the faults that depend on history, the share that shows in a valid cell.
inline constexpr double shows_in_valid_cell = 0.8;
// Of those that need n repeats, this share has n up to the first level; each doubling takes as much of the
// rest.
inline constexpr double within_next_level = 0.6;
inline constexpr std::uint16_t first_level = 5;

// How much of a gain that a step only prepares for is credited to that step.
inline constexpr double preparation = 0.5;
inline constexpr double hidden_preparation = 0.4;

// What is at hand would cost a journey later, so it counts more; what cannot be undone counts less.
inline constexpr double staying = 2;
inline constexpr double one_way = 0.4;
inline constexpr double dead_end = 0.7;
inline constexpr double restart = 0.5;
// A far place gains more than its attraction, which leaves out all that depends on history.
inline constexpr double far = 1.5;
// The search for one ends at this share of the best that could still be found.
inline constexpr double good_enough = 0.7;

// In steps for each cell of the table: until races and interrupts get their full share, and until random
// walks do.
inline constexpr double plain_passes = 6;
inline constexpr double steered_passes = 8;
inline constexpr double luck = 0.4;  // the random walks' share of steps from then on

}  // namespace misstep::prior
