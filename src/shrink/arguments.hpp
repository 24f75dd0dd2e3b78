#pragma once

#include "passes.hpp"

// The passes that change whole-number arguments.
namespace misstep {

// One call fewer, whose amount goes to the others of its event.
Candidates merge_amounts(const Subject& subject);
Candidates lower_arguments(const Subject& subject);
// For a fault that lies in how arguments compare, such as a capture of all that was held.
Candidates lower_arguments_together(const Subject& subject);

}  // namespace misstep
