#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "../diagram/diagram.hpp"
#include "misstep/formats/chart.hpp"

namespace misstep {

using TableRow = std::vector<Phrase>;

// Every row is as wide as the header.
struct SourceTable {
  TableRow header;
  std::vector<TableRow> rows;

  const Location& location() const { return header.front().location; }
};

struct DiagramText {
  Dialect dialect = Dialect::mermaid;
  std::vector<Phrase> lines;
};

// A part of a file that may be a model.
using Exhibit = std::variant<std::vector<TableRow>, DiagramText>;

// Split at commas, semicolons or tabs, whichever the file uses; where it could be either, at `usual`.
std::vector<TableRow> parse_csv(const Source& source, char usual);
std::vector<Exhibit> parse_markdown(const Source& source);

// Nothing where the rows have none of the shapes of a model. A table that is all its file holds is given
// the benefit of the doubt.
std::optional<Chart> read_table(std::vector<TableRow> rows, bool stands_alone, Diagnostics& diagnostics);

// Each shape's reader gives nothing for a table of another shape.
std::optional<Chart> read_list(const SourceTable& table, Diagnostics& diagnostics);
std::optional<Chart> read_decision_table(const SourceTable& table, Diagnostics& diagnostics);
std::optional<Chart> read_matrix(const SourceTable& table, Diagnostics& diagnostics);
std::optional<Chart> read_grid(const SourceTable& table, bool stands_alone, Diagnostics& diagnostics);

SourceTable transposed(const SourceTable& table);

// Throws InputError past the limit.
void expect_few_cells(std::size_t cells, const Location& location);
// Throws InputError for a column that has no heading, or the heading of an earlier one.
void expect_headings(const SourceTable& table);

}  // namespace misstep
