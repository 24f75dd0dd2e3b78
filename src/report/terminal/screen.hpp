#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/core/text.hpp"
#include "misstep/report/terminal.hpp"

// Laying out printable text in columns of a terminal, where a character is 0, 1 or 2 wide.
namespace misstep {

// Each one's number is its ANSI code.
enum class Ink { plain = 0, bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

std::string inked(std::string_view text, Ink ink, const TerminalStyle& style);

std::string left_aligned(std::string_view text, std::size_t width);
std::string right_aligned(std::string_view text, std::size_t width);
std::string clipped(std::string_view text, std::size_t width);  // ends in "…" where it was cut
std::string repeated(std::string_view text, std::size_t times);

// Broken between words where possible, and at the text's own line feeds.
std::vector<std::string> wrapped(std::string_view text, std::size_t width);

// The widest of `text_of(item)`.
std::size_t widest(const auto& items, auto text_of) {
  std::size_t width = 0;
  for (const auto& item : items) width = std::max(width, width_of(std::invoke(text_of, item)));
  return width;
}

// Appends `line` without its trailing spaces, and a line feed.
void add_line(std::string& out, std::string_view line = {});

}  // namespace misstep
