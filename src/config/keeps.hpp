#pragma once

#include "misstep/config/config.hpp"

namespace misstep {

// Works out what is known of each `keep` only once all requests have been read.
void mark_keeps(Config& config);

}  // namespace misstep
