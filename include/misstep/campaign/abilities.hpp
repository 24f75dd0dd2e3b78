#pragma once

#include "misstep/config/config.hpp"
#include "misstep/generate/search.hpp"

namespace misstep {

// What a config lets the search do and see.
Abilities abilities_of(const Config& config);

}  // namespace misstep
