#pragma once

#include <span>
#include <vector>

#include "diagram.hpp"

namespace misstep {

// The lines that say something about states: without comments, styling and titles, with each note on one
// line, and with each brace that opens or closes a composite on a line of its own.
std::vector<Phrase> statements_of(std::span<const Phrase> lines, Dialect dialect, Diagnostics& diagnostics);

}  // namespace misstep
