#pragma once

#include <string>
#include <vector>

// Rows of text, the first being the header, in each form that a table takes.
namespace misstep {

using TextRows = std::vector<std::vector<std::string>>;

// A cell that a spreadsheet would take for a formula gets an apostrophe before it.
std::string to_csv(const TextRows& rows);
std::string to_markdown(const TextRows& rows);
// Aligned for a terminal. A cell may have several lines.
std::string to_columns(const TextRows& rows);

// How many characters wide to_columns() would be.
std::size_t width_in_columns(const TextRows& rows);

}  // namespace misstep
