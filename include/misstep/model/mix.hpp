#pragma once

namespace misstep {

// How much of the search goes to each kind of step. 0 turns a kind off.
struct Mix {
  double valid = 1;
  double invalid = 1;
  double repeat = 1;
  double race = 1;
  double interrupt = 1;
  double wait = 1;
};

}  // namespace misstep
