#pragma once

#include <string>

#include "misstep/core/value.hpp"

namespace misstep {

// Fills in the Mustache templates under page/. All text in `view` is escaped; empty text and null are false.
std::string render_page(const Value& view);

}  // namespace misstep
