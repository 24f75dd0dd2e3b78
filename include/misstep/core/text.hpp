#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

std::string_view trimmed(std::string_view text);
std::string lowered(std::string_view text);
bool starts_ignoring_case(std::string_view text, std::string_view start);
// Inline, since every header of every reply is held against lists of names, and most differ in length.
inline bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return left.size() == right.size() && starts_ignoring_case(left, right);
}
bool is_alphanumeric_or(std::string_view text, std::string_view punctuation);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
std::string joined(std::span<const std::string> parts, std::string_view separator);
std::vector<std::string_view> split(std::string_view text, char separator);
std::optional<std::int64_t> parse_integer(std::string_view text);
// Also "12.00" and "0E-8", as money is often written.
std::optional<std::int64_t> parse_whole_number(std::string_view text);

// A name without its case, spaces, "_" and "-": "In Progress" and "IN_PROGRESS" fold alike.
std::string folded(std::string_view name);

// Lower-case letters, digits and single dashes, safe as a file name. May be empty.
std::string slug(std::string_view text);

// The known name that `wrong` is most likely a misspelling of.
std::optional<std::string> nearest(std::string_view wrong, std::span<const std::string> known);

// "did you mean 'x'?", where there is such a name.
std::optional<std::string> did_you_mean(std::string_view wrong, std::span<const std::string> known);

// That, or else a list of the first few known names.
std::string suggestion(std::string_view wrong, std::span<const std::string> known);

// Valid UTF-8 in which control characters and stray bytes are spelled "\x1b". Line feeds stay.
std::string printable(std::string_view bytes);

// At most `most_bytes` of `text`, cut between characters, with "…" where something was cut.
std::string shortened(std::string_view text, std::size_t most_bytes);

// The same, but it keeps the end.
std::string ending_of(std::string_view text, std::size_t most_bytes);

// In columns of a terminal, where a character is 0, 1 or 2 wide.
std::size_t width_of(std::string_view text);
std::string_view fitting_start(std::string_view text, std::size_t width);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);
std::string percent_encoded(std::string_view text);
// One word for bash that stands for exactly `text`, which holds no NUL.
std::string shell_quoted(std::string_view text);

}  // namespace misstep
