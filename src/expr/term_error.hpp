#pragma once

#include <string>

namespace misstep {

// Thrown while an expression is read or evaluated; the expression adds its own location.
struct TermError {
  std::size_t offset = 0;
  std::string message;
  std::string hint;
};

}  // namespace misstep
