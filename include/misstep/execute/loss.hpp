#pragma once

#include "misstep/core/id.hpp"
#include "misstep/core/time.hpp"

namespace misstep {

// What speaks for and against a failure being due to a restart that nobody saw, in which the target lost its
// entities. Other sequences add to it for as long as they run.
struct Loss {
  Instant from;  // it would have happened between these
  Instant until;
  StateId state{};              // of the failure
  bool is_shown = false;        // the replies are those of an entity that is gone, or back at its start
  bool is_gone = false;         // the first of those
  bool is_witness = false;      // so it counts in the `others_lost` of others
  bool follows_race = false;    // which may as well have undone itself
  bool may_be_a_timer = false;  // it came in a wait, where one faulty timer strikes all who wait at once
  int others_lost = 0;          // sequences that show the same at that time
  bool is_widespread = false;   // one who waited in another state shows the same
  bool has_survivor = false;    // another sequence's entity is known to have lasted through it
  // A target that gives one id to two sequences takes an entity from under them just as a restart does.
  bool ids_are_reused = false;

  bool suggests_restart() const {
    if (ids_are_reused) return true;
    if (!is_shown) return others_lost > 1 && !has_survivor;
    // One replica of several may restart, and leave survivors.
    return others_lost > 0 || (!has_survivor && !follows_race);
  }
  // An entity that seems back at its start is also what a double payment looks like.
  bool strongly_suggests_restart() const {
    return suggests_restart() && (is_gone || is_widespread || others_lost > 0 || ids_are_reused);
  }
};

}  // namespace misstep
