#pragma once

#include <string>

#include "misstep/report/terminal.hpp"

namespace misstep {

// The state table with each cell marked, and a legend. Of a large table, the part that matters most.
std::string table_text(const Table& table, const TerminalStyle& style);

}  // namespace misstep
