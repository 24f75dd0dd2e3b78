#pragma once

#include "table.hpp"

namespace misstep {

// The column that plays each part.
struct ListColumns {
  std::optional<std::size_t> from, to, event, guard, action, output, validity;
  std::vector<std::size_t> others;
};

// Nothing for a table that is not a list of transitions.
std::optional<ListColumns> find_list_columns(const SourceTable& table);

}  // namespace misstep
