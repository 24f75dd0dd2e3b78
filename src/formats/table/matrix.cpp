#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/core.h>

#include "../sketch/prose.hpp"
#include "table.hpp"
#include "words.hpp"

namespace misstep {
namespace {

// The same states head the rows and the columns, and the cells do not name them, as a grid's would.
bool is_matrix(const SourceTable& table) {
  std::unordered_set<std::string> states;
  for (const TableRow& row : table.rows) states.insert(state_key(row[0].text));
  const auto is_state = [&](const Phrase& cell) { return states.contains(state_key(cell.text)); };
  const auto shared =
      static_cast<std::size_t>(std::count_if(table.header.begin() + 1, table.header.end(), is_state));
  const std::vector<std::string> corner = heading_words(table.header[0].text);
  const bool announced = std::ranges::count(corner, "from") > 0 && std::ranges::count(corner, "to") > 0;
  if (!announced && (shared == 0 || 2 * shared < std::min(states.size(), table.header.size() - 1)))
    return false;

  for (const Phrase& heading : table.header | std::views::drop(1)) states.insert(name_key(heading.text));
  std::size_t naming = 0;
  std::size_t marks = 0;
  for (const TableRow& row : table.rows) {
    for (const Phrase& cell : row | std::views::drop(1)) {
      if (is_blank(cell.text)) continue;
      const bool names_state = is_state({cell.text.substr(0, cell.text.find('/')), {}});
      ++(names_state || parse_effect(cell.text) ? naming : marks);
    }
  }
  return announced || marks > naming;
}

class MatrixReader {
 public:
  explicit MatrixReader(const SourceTable& table) : table_(table), sketch_(table.location()) {}

  Chart read(Diagnostics& diagnostics) && {
    expect_headings(table_);
    std::set<PlaceId> seen;
    for (const TableRow& row : table_.rows) {
      if (is_entry_row(row) || seen.insert(add_headed_state(row[0], sketch_)).second) continue;
      diagnostics.error(row[0].location, fmt::format("there are two rows for '{}'", row[0].text),
                        "merge them");
    }
    for (const Phrase& heading : table_.header | std::views::drop(1)) {
      const bool is_state = !is_notes_heading(heading.text) && heading.text != "*";
      columns_.push_back(is_state ? std::optional(add_target_state(state_heading(heading.text).name,
                                                                   heading.location, sketch_, diagnostics))
                                  : std::nullopt);
    }
    for (const TableRow& row : table_.rows) read_row(row);
    if (!allows_any_) {
      throw InputError(table_.location(),
                       "this matrix allows no transition: 'X', 'no', '-' and a blank all forbid",
                       "mark the allowed ones with 'O', 'yes' or a tick");
    }
    return std::move(sketch_).finish(diagnostics);
  }

 private:
  bool is_entry_row(const TableRow& row) const {
    const auto same = [&](const Phrase& heading) { return name_key(heading.text) == name_key(row[0].text); };
    return is_nowhere(row[0].text) && std::none_of(table_.header.begin() + 1, table_.header.end(), same);
  }

  void read_row(const TableRow& row) {
    if (row[0].text.empty()) throw InputError(row[0].location, "this row names no state");
    const bool enters = is_entry_row(row);
    const PlaceId from = enters ? root_place : add_headed_state(row[0], sketch_);
    for (std::size_t column = 1; column < row.size(); ++column) {
      const auto& [text, location] = row[column];
      const std::optional<PlaceId> to = columns_[column - 1];
      if (is_blank(text)) continue;
      if (!to) {
        sketch_.chart.places[from].notes.push_back(tidied(text));
        continue;
      }
      Alternative alternative{.to = to, .location = location};
      if (is_forbidding(text)) {
        if (from != to) continue;
        alternative.effect = Effect::refuse;
      } else if (text.starts_with('?') || name_key(text) == "skip") {
        alternative.effect = text.starts_with('?') ? Effect::unclear : Effect::skip;
        if (text.starts_with('?')) alternative.note = tidied(text.substr(1));
      } else {
        allows_any_ = true;
        if (!is_allowing(text)) alternative.note = tidied(text);
      }
      if (!enters) {
        sketch_.add({.from = from, .alternative = std::move(alternative)});
      } else if (alternative.effect == Effect::accept) {
        sketch_.add_start(*to);
      }
    }
  }

  const SourceTable& table_;
  Sketch sketch_;
  std::vector<std::optional<PlaceId>> columns_;  // none for notes
  bool allows_any_ = false;
};

}  // namespace

std::optional<Chart> read_matrix(const SourceTable& table, Diagnostics& diagnostics) {
  if (!is_matrix(table)) return std::nullopt;
  const std::vector<std::string> corner = heading_words(table.header[0].text);
  const auto from = std::ranges::find(corner, "from");
  if (from == corner.end() || std::find(corner.begin(), from, "to") == from)
    return MatrixReader(table).read(diagnostics);
  diagnostics.note(table.location(),
                   "the rows are read as targets and the columns as sources, as this corner says");
  return MatrixReader(transposed(table)).read(diagnostics);
}

}  // namespace misstep
