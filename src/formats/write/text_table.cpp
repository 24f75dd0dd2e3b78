#include "misstep/formats/text_table.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// One long note should not push every other row's later columns off the screen.
constexpr std::size_t most_padded_width = 60;

std::string csv_cell(const std::string& cell) {
  std::string text = printable(trimmed(cell));
  if (text.size() > 1 && std::string_view("=+-@").find(text[0]) != std::string_view::npos)
    text.insert(0, "'");
  if (text.find_first_of("\",;\t\n") == std::string::npos) return text;
  RE2::GlobalReplace(&text, "\"", "\"\"");
  return "\"" + text + "\"";
}

std::string markdown_cell(const std::string& cell) {
  static const RE2 markup(R"([\\|*`~]|\b_|_\b|&#?\w+;|<[!/?\w]|\]\()");
  static const RE2 line_feed("\n");
  std::string text = printable(cell);
  RE2::GlobalReplace(&text, markup, R"(\\\0)");
  RE2::GlobalReplace(&text, line_feed, "<br>");
  return text;
}

std::vector<std::size_t> column_widths(const TextRows& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string cell = printable(row[column]);
      for (const std::string_view line : split(cell, '\n')) {
        widths[column] = std::max(widths[column], std::min(width_of(line), most_padded_width));
      }
    }
  }
  return widths;
}

void add_aligned(const std::vector<std::string>& row, const std::vector<std::size_t>& widths,
                 std::string& text) {
  std::vector<std::string> lines;
  std::size_t indent = 0;
  for (std::size_t column = 0; column < row.size(); indent += widths[column++] + 2) {
    const std::string cell = printable(row[column]);
    const std::vector<std::string_view> parts = split(cell, '\n');
    lines.resize(std::max(lines.size(), parts.size()));
    for (std::size_t index = 0; index < parts.size() && !cell.empty(); ++index) {
      const std::size_t used = width_of(lines[index]);
      lines[index].append(column == 0 ? 0 : std::max(indent, used + 2) - used, ' ').append(parts[index]);
    }
  }
  for (const std::string& line : lines) text += line + "\n";
}

}  // namespace

std::string to_csv(const TextRows& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) text += csv_cell(cell) + ",";
    text.back() = '\n';
  }
  return text;
}

std::string to_markdown(const TextRows& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) text += "| " + markdown_cell(cell) + " ";
    text += "|\n";
    if (&row == &rows.front())
      text += "| " + joined(std::vector<std::string>(row.size(), "---"), " | ") + " |\n";
  }
  return text;
}

std::string to_columns(const TextRows& rows) {
  const std::vector<std::size_t> widths = column_widths(rows);
  std::vector<std::string> rule;
  rule.reserve(widths.size());
  for (const std::size_t width : widths) rule.emplace_back(width, '-');
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    add_aligned(row, widths, text);
    if (&row == &rows.front()) add_aligned(rule, widths, text);
  }
  return text;
}

std::size_t width_in_columns(const TextRows& rows) {
  std::size_t total = 0;
  for (const std::size_t width : column_widths(rows)) total += width + 2;
  return total - 2;
}

}  // namespace misstep
