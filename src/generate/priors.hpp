#pragma once

#include <array>
#include <cstdlib>
#include <string>

inline double knob(const char* name, double usual) {
  const char* text = std::getenv((std::string("K_") + name).c_str());
  return text != nullptr ? std::atof(text) : usual;
}

// How likely each kind of fault is taken to be. A step is worth the share of these that it would be the first
// to expose. Only the proportions matter; bench/mutants measures what a change does.
namespace misstep::prior {

inline const double valid_cell = knob("valid_cell", 0.5);
inline const double invalid_cell = knob("invalid_cell", 0.8);
inline const double arguments = knob("arguments", 0.6);      // a cell goes wrong for some values only
inline const double configuration = knob("configuration", 0.15);  // or for some values of the variables
inline const double hidden_target = knob("hidden_target", 1.0);  // it leads to a wrong state that looks right
inline const double earlier_cause = knob("earlier_cause", 0.3);  // it goes wrong once another cell has been used
inline const double missing_cause = knob("missing_cause", 0.04);  // or as long as another has not
inline const double previous_step = knob("previous_step", 0.1);  // or right after another
inline const double count = knob("count", 0.3);          // a transition goes wrong the n-th time
inline const double streak = knob("streak", 0.3);         // a cell goes wrong the n-th time in a row
// A transition goes wrong at the end of a run of 2, 3, 4 or 5 transitions.
inline const std::array<double, 4> chain{knob("chain2", 0.1), knob("chain3", 0.25), knob("chain4", 0.06), 0.02};

// Of the faults that depend on history, the share that shows in a valid cell.
inline const double shows_in_valid_cell = knob("shows", 0.8);
inline const double first_streak = knob("first_streak", 5);
inline const double first_count = knob("first_count", 5);
// Of those that need n repeats, the share with n up to 5; each doubling of n takes this share of the rest.
inline const double within_next_level = knob("level", 0.6);
// How much of a gain that a step only prepares for is credited to that step.
inline const double preparation = knob("preparation", 0.3);
inline const double hidden_preparation = knob("hidden_preparation", 0.4);
// What is at hand costs a journey later, so it counts more; what cannot be undone counts less.
inline const double staying = knob("staying", 2);
inline const double one_way = knob("one_way", 0.4);
inline const double dead_end = knob("dead_end", 0.7);
inline const double far = knob("far", 1.5);
inline const double good_enough = knob("good_enough", 0.7);
inline const double restart = knob("restart", 0.3);

}  // namespace misstep::prior
