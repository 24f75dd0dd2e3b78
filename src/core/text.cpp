#include "misstep/core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include <fmt/core.h>
#include <openssl/evp.h>
#include <strings.h>

#include "utf8.hpp"

namespace misstep {
namespace {

char lower_letter(char letter) {
  return static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
}

bool is_alphanumeric(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

// Insertions, deletions, changes, and swaps of neighbours.
std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> older(right.size() + 1), previous(right.size() + 1), row(right.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  for (std::size_t i = 1; i <= left.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min(
          {previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (left[i - 1] == right[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && left[i - 1] == right[j - 2] && left[i - 2] == right[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
    older.swap(previous);
    previous.swap(row);
  }
  return previous.back();
}

unsigned char* writable_bytes(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const auto is_space = [](char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
  };
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), lower_letter);
  return lower;
}

bool starts_ignoring_case(std::string_view text, std::string_view start) {
  if (text.size() < start.size()) return false;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): neither is shorter than the length given
  return start.empty() || strncasecmp(text.data(), start.data(), start.size()) == 0;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

std::optional<std::int64_t> parse_whole_number(std::string_view text) {
  const std::size_t point = text.find_last_not_of('0');
  const bool ends_in_zeros = point < text.size() - 1 && !text.empty() && text[point] == '.';
  if (const auto whole = parse_integer(ends_in_zeros ? text.substr(0, point) : text)) return whole;
  constexpr double most_exact = 1e15;
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool is_number = error == std::errc() && end == text.end();
  const bool has_exponent = text.find_first_of("eE") != std::string_view::npos;
  if (!is_number || !has_exponent || number != std::trunc(number) || std::abs(number) > most_exact)
    return std::nullopt;
  return static_cast<std::int64_t>(number);
}

std::string folded(std::string_view name) {
  std::string letters = lowered(name);
  std::erase_if(letters, [](char letter) { return letter == ' ' || letter == '_' || letter == '-'; });
  return letters;
}

std::string slug(std::string_view text) {
  std::string words;
  for (const char letter : text) {
    if (is_alphanumeric(letter)) {
      words += lower_letter(letter);
    } else if (!words.empty() && words.back() != '-') {
      words += '-';
    }
  }
  if (words.ends_with('-')) words.pop_back();
  return words;
}

std::optional<std::string> nearest(std::string_view wrong, std::span<const std::string> known) {
  constexpr std::size_t longest_compared = 64;
  const std::string wanted = folded(wrong.substr(0, longest_compared));
  std::optional<std::string> best;
  std::size_t best_distance = std::max<std::size_t>(1, wanted.size() / 3) + 1;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(wanted, folded(name.substr(0, longest_compared)));
    if (distance < best_distance) {
      best = name;
      best_distance = distance;
    }
  }
  return best;
}

std::optional<std::string> did_you_mean(std::string_view wrong, std::span<const std::string> known) {
  const auto name = nearest(wrong, known);
  return name ? std::optional(fmt::format("did you mean '{}'?", *name)) : std::nullopt;
}

std::string suggestion(std::string_view wrong, std::span<const std::string> known) {
  constexpr std::size_t most_listed = 12;
  if (auto question = did_you_mean(wrong, known)) return std::move(*question);
  if (known.empty()) return {};
  return fmt::format("known here: {}{}", joined(known.first(std::min(known.size(), most_listed)), ", "),
                     known.size() > most_listed ? ", …" : "");
}

std::string printable(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::string_view before = bytes;
    const char32_t character = take_character(bytes).value_or(0);
    const std::string_view taken = before.substr(0, before.size() - bytes.size());
    const bool control = (character < ' ' && character != '\n') || (character >= 0x7f && character < 0xa0) ||
                         character == 0xfffe || character == 0xffff;
    if (!control) {
      text += taken;
    } else if (character == '\r' || character == '\t') {
      text += character == '\r' ? "\\r" : "\\t";
    } else {
      for (const char byte : taken) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
  }
  return text;
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  while (most_bytes > 0 && boost::locale::utf::utf_traits<char>::is_trail(text[most_bytes])) --most_bytes;
  return std::string(text.substr(0, most_bytes)) + "…";
}

std::string ending_of(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  text.remove_prefix(text.size() - most_bytes);
  while (!text.empty() && boost::locale::utf::utf_traits<char>::is_trail(text.front())) text.remove_prefix(1);
  return std::string("…").append(text);
}

std::string to_base64(std::string_view bytes) {
  std::string input(bytes);
  std::string text(4 * (bytes.size() / 3 + 1) + 1, '\0');
  text.resize(EVP_EncodeBlock(writable_bytes(text), writable_bytes(input), static_cast<int>(input.size())));
  return text;
}

std::optional<std::string> from_base64(std::string_view text) {
  std::string input(trimmed(text));
  while (input.size() % 4 != 0) input += '=';
  std::string bytes(input.size(), '\0');
  const int size =
      EVP_DecodeBlock(writable_bytes(bytes), writable_bytes(input), static_cast<int>(input.size()));
  const auto padding = std::ranges::count(input, '=');
  if (size < 0 || padding > 2) return std::nullopt;
  bytes.resize(static_cast<std::size_t>(size - padding));
  return bytes;
}

bool is_alphanumeric_or(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char letter) {
    return is_alphanumeric(letter) || punctuation.find(letter) != std::string_view::npos;
  });
}

std::string shell_quoted(std::string_view text) {
  if (!text.empty() && is_alphanumeric_or(text, "/._-:,+@")) return std::string(text);
  std::string escaped;
  if (printable(text) == text && text.find('\n') == std::string_view::npos) {  // any shell reads this form
    for (const char letter : text) escaped += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return fmt::format("'{}'", escaped);
  }
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') escaped += '\\';
    escaped += letter == '\n' ? std::string("\\n") : printable(std::string_view(&letter, 1));
  }
  return fmt::format("$'{}'", escaped);
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char letter : text) {
    if (is_alphanumeric(letter) || letter == '-' || letter == '_' || letter == '.' || letter == '~') {
      encoded += letter;
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return encoded;
}

}  // namespace misstep
