#pragma once

#include <memory>

#include "interview.hpp"

namespace misstep {

// A way to get a table out of the observations. It is valid until they are disturbed.
class Method {
 public:
  virtual ~Method() = default;

  // Asks until its table has no gap and fits all that was observed, or until the interview cannot go on.
  // False where that would take more states than are allowed.
  virtual Task<bool> complete() = 0;
  virtual LearnedTable table() = 0;
};

// For a system whose every state has a name of its own: walks to each cell once.
std::unique_ptr<Method> make_survey(Interview& interview);

// L#: a state is a point that is known to differ from all the others.
std::unique_ptr<Method> make_lsharp(Interview& interview);

}  // namespace misstep
