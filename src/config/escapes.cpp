#include "escapes.hpp"

#include <array>
#include <charconv>
#include <numeric>

#include "misstep/core/text.hpp"
#include "misstep/core/value.hpp"

namespace misstep {
namespace {

struct Escape {
  std::size_t length = 0;
  std::string bytes;
};
using EscapeReader = std::optional<Escape> (*)(std::string_view rest);

// An escape such as "%2F" or "\x2f": `opening`, then one byte in hexadecimal.
std::optional<Escape> byte_escape(std::string_view rest, std::string_view opening) {
  if (!rest.starts_with(opening) || rest.size() < opening.size() + 2) return std::nullopt;
  const auto byte = from_hexadecimal(rest.substr(opening.size(), 2));
  if (!byte) return std::nullopt;
  return Escape{opening.size() + 2, std::string(1, static_cast<char>(*byte))};
}

std::optional<Escape> percent_escape(std::string_view rest) {
  return byte_escape(rest, "%");
}

std::optional<Escape> backslash_escape(std::string_view rest) {
  if (!rest.starts_with('\\')) return std::nullopt;
  for (const std::size_t length : {2, 6, 12}) {  // "\n", "\u00e9", and a surrogate pair
    if (length > rest.size() || (length > 2 && rest[1] != 'u')) break;
    const auto read = parse_json('"' + std::string(rest.substr(0, length)) + '"');
    const bool is_half_a_pair = length == 6 && read == Value("\ufffd") && (rest[2] == 'd' || rest[2] == 'D');
    if (read && !is_half_a_pair) return Escape{length, to_text(*read)};
  }
  return byte_escape(rest, "\\x");
}

std::optional<Escape> html_escape(std::string_view rest) {
  static constexpr std::array<std::pair<std::string_view, char>, 5> named{
      {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}}};
  if (!rest.starts_with('&')) return std::nullopt;
  for (const auto& [name, letter] : named) {
    if (rest.starts_with(name)) return Escape{name.size(), std::string(1, letter)};
  }
  const std::size_t end = rest.substr(0, 8).find(';');
  if (!rest.starts_with("&#") || end == std::string_view::npos) return std::nullopt;
  const std::int64_t code = rest[2] == 'x' ? from_hexadecimal(rest.substr(3, end - 3)).value_or(0)
                                           : parse_integer(rest.substr(2, end - 2)).value_or(0);
  if (code <= 0 || code > 127) return std::nullopt;
  return Escape{end + 1, std::string(1, static_cast<char>(code))};
}

Unescaped as_it_stands(std::string_view text) {
  Unescaped view{std::string(text), std::vector<std::size_t>(text.size() + 1)};
  std::iota(view.origins.begin(), view.origins.end(), 0);
  return view;
}

Unescaped without_escapes(const Unescaped& from, EscapeReader read) {
  Unescaped to;
  for (std::size_t place = 0; place < from.text.size();) {
    const std::optional<Escape> escape = read(std::string_view(from.text).substr(place));
    to.text += escape ? std::string_view(escape->bytes) : std::string_view(from.text).substr(place, 1);
    to.origins.resize(to.text.size(), from.origins[place]);
    place += escape ? escape->length : 1;
  }
  to.origins.push_back(from.origins.back());
  return to;
}

}  // namespace

std::optional<unsigned> from_hexadecimal(std::string_view digits) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, 16);
  return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

std::vector<Unescaped> unescaped_views(std::string_view text) {
  constexpr int deepest_nesting = 2;  // JSON inside JSON, or a URL inside a URL
  std::vector<Unescaped> views{as_it_stands(text)};
  for (int depth = 0; depth < deepest_nesting; ++depth) {
    for (const EscapeReader read : {backslash_escape, html_escape, percent_escape}) {
      Unescaped next = without_escapes(views.back(), read);
      if (next.text.size() != views.back().text.size()) views.push_back(std::move(next));
    }
  }
  return views;
}

std::string percent_decoded(std::string_view text) {
  return without_escapes(as_it_stands(text), percent_escape).text;
}

}  // namespace misstep
