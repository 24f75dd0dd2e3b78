#pragma once

#include <array>
#include <cstdint>

// How likely each kind of fault is taken to be. A step is worth the share of these that it would be the first
// to expose. Only the proportions matter, and those loosely; `mutants_bench survey` measures what a change
// does.
namespace misstep::prior {

// A cell goes wrong…
inline constexpr double valid_cell = 0.45;         // always
inline constexpr double invalid_cell = 1.8;        // always
inline constexpr double whole_event = 0.15;        // with most others of its event
inline constexpr double whole_state = 0.4;         // with most others of its state
inline constexpr double arguments = 0.6;           // for some arguments only
inline constexpr double configuration = 0.15;      // for some values of the variables
inline constexpr double hidden_target = 1.2;       // by leading to a wrong state that looks right
inline constexpr double earlier_cause = 0.6;       // once another cell has been used
inline constexpr double cause_twice = 0.1;         // once it has been used twice
inline constexpr double first_step = 0.04;         // where the sequence began in some way
inline constexpr double after_arrival = 0.06;      // right after a transition
inline constexpr double any_after_arrival = 0.15;  // with most others of its state, right after a transition
inline constexpr double after_refusal = 0.1;       // right after a refusal
inline constexpr double resent = 0.08;             // right after its event was accepted
inline constexpr double recent_step = 0.08;        // within four steps of another
inline constexpr double after_events = 0.04;       // in any state, right after two events
inline constexpr double alternation = 0.01;        // in turns with another
inline constexpr double count = 1.3;               // the n-th time
inline constexpr double streak = 0.9;              // the n-th time in a row
inline constexpr double lockout = 0.25;            // with most others of its state, right after a streak
// …after n refusals, right after n in a row, or with n that no transition has made up for
inline constexpr std::array tally{0.12, 0.05, 0.1};
// …with one of the `Marks`, by their sort
inline constexpr std::array marks{0.35, 0.25, 0.3, 0.3, 0.2, 0.3, 0.3, 0.35, 0.25};
// …or at the end of a run of 2, 3, 4 or 5 transitions.
inline constexpr std::array chain{0.09, 0.3, 0.07, 0.025};

// Everyday use has tried the cells near the start. The most remote are likelier than the average to be wrong
// by this share, and the nearest as much less.
inline constexpr double remote = 0.7;
// Of the faults that depend on history, the share that shows in a valid cell.
inline constexpr double shows_in_valid_cell = 0.8;
// Of those that need n repeats, this share has n up to the first level; each doubling takes as much of the
// rest.
inline constexpr double within_next_level = 0.55;
inline constexpr std::uint16_t first_level = 5;
// Of those with an earlier cause, the share that some step on the way may have cleared.
inline constexpr double cleared = 0.14;

// How much of a gain that a step only prepares for is credited to that step.
inline constexpr double preparation = 0.9;
inline constexpr double hidden_preparation = 0.4;

// What is at hand would cost a journey later, so it counts more; what cannot be undone counts less.
inline constexpr double staying = 1.6;
inline constexpr double one_way = 0.5;
inline constexpr double dead_end = 0.65;
inline constexpr double restart = 0.4;
// A step that another sequence is on its way to keeps this share of its gain.
inline constexpr double claimed = 0.1;
// A far place yields this share of its attraction.
inline constexpr double far = 0.75;
// The search for one ends at this share of the best that could still be found.
inline constexpr double good_enough = 0.8;

// How much more an untried cell is worth after each half as many steps as there are cells.
inline constexpr double urgency = 1.8;

// In steps for each cell of the table: until races and interrupts get their full share, until rambles begin,
// and until they get more.
inline constexpr double plain_passes = 6;
inline constexpr double steered_passes = 8;
inline constexpr double thorough_passes = 200;
// The rambles' share of the steps after each of the last two.
inline constexpr double luck = 0.2;
inline constexpr double late_luck = 0.5;
// A rambler takes one chance from each of these.
inline constexpr std::array lingering{0.0, 0.2, 0.45, 0.75};
inline constexpr std::array repeating{0.0, 0.0, 0.6};
inline constexpr std::array straying{0.0, 0.15, 0.5};
inline constexpr std::array shunning{0.0, 0.0, 0.35};

// What keeps coming to nothing is soon worth little.
constexpr double fading(std::uint32_t tries) {
  return 1.0 / ((1.0 + tries) * (1.0 + tries));
}

}  // namespace misstep::prior
