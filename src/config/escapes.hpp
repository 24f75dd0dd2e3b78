#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

// A text with some of its escapes undone.
struct Unescaped {
  std::string text;
  std::vector<std::size_t> origins;  // where each byte, and the end, stood in the first text
};

// The text itself, then with one layer after another of backslash, HTML and percent escapes undone.
// Servers differ in which characters they escape and how, so reading is surer than listing spellings.
std::vector<Unescaped> unescaped_views(std::string_view text);

std::string percent_decoded(std::string_view text);

// The value of exactly these hexadecimal digits.
std::optional<unsigned> from_hexadecimal(std::string_view digits);

}  // namespace misstep
