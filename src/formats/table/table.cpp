#include "table.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "list_columns.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"
#include "words.hpp"

namespace misstep {
namespace {

bool has_text(const Phrase& cell) {
  return !cell.text.empty();
}

// Pads short rows, and drops the columns in which nothing is written.
void square(std::vector<TableRow>& rows) {
  std::vector<bool> used;
  for (const TableRow& row : rows) {
    used.resize(std::max(used.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column)
      used[column] = used[column] || has_text(row[column]);
  }
  const auto width = static_cast<std::size_t>(std::ranges::count(used, true));
  expect_few_cells(width * rows.size(), rows[0][0].location);
  for (TableRow& row : rows) {
    const Phrase blank{"", row.back().location};
    TableRow kept;
    kept.reserve(width);
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (used[column]) kept.push_back(std::move(row[column]));
    }
    kept.resize(width, blank);
    row = std::move(kept);
  }
}

bool is_title(const TableRow& row) {
  const auto filled = static_cast<std::size_t>(std::ranges::count_if(row, has_text));
  return row[0].text.starts_with("# ") || (filled == 1 && (has_text(row[0]) || row.size() > 2)) ||
         (filled == 2 && row.size() > 4 && !has_text(row[1]));
}

// The column of states may follow others, such as one that numbers the rows.
void bring_states_first(SourceTable& table, Diagnostics& diagnostics) {
  static const RE2 corner("(current )?states?( events?)?|from to");
  const auto found = std::ranges::find_if(table.header, [](const Phrase& heading) {
    return RE2::FullMatch(joined(heading_words(heading.text), " "), corner);
  });
  if (found == table.header.end() || found == table.header.begin() || find_list_columns(table)) return;
  diagnostics.note(found->location, "the states are read from this column");
  const auto column = found - table.header.begin();
  const bool numbered =
      column == 1 && is_one_of(name_key(table.header[0].text), {"#", "no", "no.", "id", ""});
  const auto reorder = [&](TableRow& row) {
    std::rotate(row.begin(), row.begin() + column, row.begin() + column + 1);
    if (numbered && row.size() > 2) row.erase(row.begin() + 1);
  };
  reorder(table.header);
  std::ranges::for_each(table.rows, reorder);
}

}  // namespace

SourceTable transposed(const SourceTable& table) {
  std::vector<TableRow> rows(table.header.size());
  for (std::size_t column = 0; column < rows.size(); ++column) {
    rows[column].push_back(table.header[column]);
    for (const TableRow& row : table.rows) rows[column].push_back(row[column]);
  }
  return {rows.front(), {rows.begin() + 1, rows.end()}};
}

void expect_few_cells(std::size_t cells, const Location& location) {
  if (cells > most_cells)
    throw InputError(location, fmt::format("a table may have at most {} cells", most_cells));
}

void expect_headings(const SourceTable& table) {
  std::set<std::string> seen;
  for (std::size_t column = 1; column < table.header.size(); ++column) {
    const Phrase& heading = table.header[column];
    if (name_key(heading.text).empty()) {
      const auto row =
          std::ranges::find_if(table.rows, [&](const TableRow& one) { return has_text(one[column]); });
      throw InputError(row != table.rows.end() ? (*row)[column].location : heading.location,
                       "this cell is in a column with no heading",
                       "name the column, or head it 'Notes'; put quotes around a cell that holds a comma");
    }
    if (!seen.insert(name_key(heading.text)).second) {
      throw InputError(heading.location, fmt::format("there are two columns for '{}'", heading.text),
                       "merge them");
    }
  }
}

std::optional<Chart> read_table(std::vector<TableRow> rows, bool stands_alone, Diagnostics& diagnostics) {
  std::erase_if(rows, [](const TableRow& row) {
    return std::ranges::none_of(row, has_text) || row[0].text.starts_with("```");
  });
  if (rows.empty()) return std::nullopt;
  square(rows);
  const auto header = std::ranges::find_if_not(rows, is_title);
  if (stands_alone && rows.size() == 1) {
    throw InputError(rows[0][0].location, "this table has only one row",
                     "add a row for each state below the header");
  }
  if (rows.end() - header < 2) return std::nullopt;
  if (header != rows.begin()) {
    diagnostics.note(header->front().location, "the table is taken to start here, below its title");
    rows.erase(rows.begin(), header);
    square(rows);
  }
  SourceTable table{std::move(rows.front())};
  rows.erase(rows.begin());
  table.rows = std::move(rows);
  if (table.header.size() < 2) return std::nullopt;
  bring_states_first(table, diagnostics);
  for (const auto read : {read_matrix, read_list, read_decision_table}) {
    if (std::optional<Chart> chart = read(table, diagnostics)) return chart;
  }
  return read_grid(table, stands_alone, diagnostics);
}

}  // namespace misstep
