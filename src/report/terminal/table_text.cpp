#include "table_text.hpp"

#include <span>
#include <utility>

#include <fmt/core.h>

#include "../table_view.hpp"
#include "../wording.hpp"
#include "screen.hpp"

namespace misstep {
namespace {

struct TextColumn {
  std::size_t event = 0;
  std::string heading;
  std::size_t width = 0;  // with the gap before it
};

Ink ink_of(CellMark mark) {
  switch (mark) {
    case CellMark::failed:
      return Ink::red;
    case CellMark::valid_covered:
    case CellMark::invalid_covered:
      return Ink::green;
    case CellMark::unclear_sent:
      return Ink::cyan;
    case CellMark::skipped:
      return Ink::faint;
    default:
      return Ink::yellow;
  }
}

class TablePrinter {
 public:
  TablePrinter(const Table& table, const TerminalStyle& style)
      : table_(table),
        style_(style),
        view_(view_of(table, table.states.size() <= 40 ? 40 : 20, 60)),
        name_width_(std::min(style.columns / 3, widest(view_.states, [&](std::size_t state) {
                               return one_line(table.states[state]);
                             }))) {}

  // Columns are headed by their events' names where those fit, and otherwise by numbers with a key.
  std::string text() && {
    std::vector<TextColumn> columns;
    for (const std::size_t event : view_.events) {
      const std::string name = one_line(table_.events[event]);
      columns.push_back({event, name, std::max<std::size_t>(width_of(name), 1) + 2});
    }
    std::vector<std::pair<std::string, std::string>> key;
    if (fitting(columns) < columns.size()) {
      for (TextColumn& column : columns) {
        const std::string number = std::to_string(key.size() + 1);
        key.emplace_back(inked(number, Ink::bold, style_), clipped(column.heading, style_.columns / 2));
        column = {column.event, number, 3};
      }
    }
    for (std::span<const TextColumn> rest = columns; !rest.empty(); rest = rest.subspan(fitting(rest))) {
      add_band(rest.first(fitting(rest)));
    }
    add_key(key);
    key.clear();
    for (const MarkLook& look : view_.legend)
      key.emplace_back(inked(look.symbol, ink_of(look.mark), style_), look.meaning);
    add_key(key);
    if (!view_.omission.empty()) add_line(out_, "  " + inked(view_.omission, Ink::faint, style_));
    return std::move(out_);
  }

 private:
  std::size_t fitting(std::span<const TextColumn> columns) const {
    std::size_t used = 2 + name_width_, count = 0;
    while (count < columns.size() && (used += columns[count].width) <= style_.columns) ++count;
    return count;
  }

  void add_band(std::span<const TextColumn> columns) {
    std::string headings;
    for (const TextColumn& column : columns) headings += right_aligned(column.heading, column.width);
    add_line(out_, repeated(" ", 2 + name_width_) + inked(headings, Ink::bold, style_));
    for (const std::size_t state : view_.states) {
      std::string line =
          "  " + left_aligned(clipped(one_line(table_.states[state]), name_width_), name_width_);
      for (const TextColumn& column : columns) {
        const MarkLook& look = look_of(table_.marks[state][column.event]);
        const std::size_t after = (column.width - 2) / 2;
        line += repeated(" ", column.width - after - 1) + inked(look.symbol, ink_of(look.mark), style_) +
                repeated(" ", after);
      }
      add_line(out_, line);
    }
    add_line(out_);
  }

  // Each entry is a sign, at most two wide and perhaps inked, and its meaning.
  void add_key(const std::vector<std::pair<std::string, std::string>>& entries) {
    std::string line;
    std::size_t used = 0;
    for (const auto& [sign, meaning] : entries) {
      const std::size_t width = width_of(meaning) + 6;
      if (used + width > style_.columns) {
        add_line(out_, std::exchange(line, {}));
        used = 0;
      }
      line += fmt::format("  {} {} ", sign, inked(meaning, Ink::faint, style_));
      used += width;
    }
    if (!line.empty()) add_line(out_, line);
  }

  const Table& table_;
  const TerminalStyle& style_;
  TableView view_;
  std::size_t name_width_;
  std::string out_;
};

}  // namespace

std::string table_text(const Table& table, const TerminalStyle& style) {
  return TablePrinter(table, style).text();
}

}  // namespace misstep
