#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "misstep/report/result.hpp"

// What the terminal's state table and the page's heat map share.
namespace misstep {

struct MarkLook {
  CellMark mark;
  std::string_view name;  // its class in style.css
  std::string_view symbol;
  std::string_view meaning;
};

// In the order in which marks claim a reader's attention.
inline constexpr std::array<MarkLook, 8> mark_looks{{
    {CellMark::failed, "failed", "✗", "failed"},
    {CellMark::unclear_sent, "unclear", "?", "unclear"},
    {CellMark::valid_unreached, "unreached", "○", "not reached"},
    {CellMark::invalid_unreached, "unreached", "○", "not reached"},
    {CellMark::unclear_unreached, "unreached", "○", "not reached"},
    {CellMark::valid_covered, "valid", "✓", "valid, covered"},
    {CellMark::invalid_covered, "invalid", "·", "invalid, covered"},
    {CellMark::skipped, "skipped", "-", "skipped"},
}};

bool is_cell_mark(char mark);
const MarkLook& look_of(char mark);

// As much of a table as there is room for: failed cells first, then gaps. Indexes are in the table's order.
struct TableView {
  std::vector<std::size_t> states;
  std::vector<std::size_t> events;
  std::vector<MarkLook> legend;  // one for each symbol in view
  std::string omission;          // "40 of 2,000 states are shown…", or empty
};

TableView view_of(const Table& table, std::size_t most_states, std::size_t most_events);

}  // namespace misstep
