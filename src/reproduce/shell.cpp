#include "shell.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

bool is_plain(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           punctuation.find(letter) != std::string_view::npos;
  });
}

// Neighbours in double quotes read better as one.
std::string in_a_row(std::string left, std::string_view right) {
  if (!left.ends_with('"') || !right.starts_with('"')) return left.append(right);
  left.pop_back();
  return left.append(right.substr(1));
}

std::string beside_an_expansion(std::string_view text) {
  if (text.empty()) return {};
  return is_plain(text, " /._-:,=?&%+@") ? fmt::format("\"{}\"", text) : shell_quoted(text);
}

}  // namespace

std::string shell_quoted(std::string_view text) {
  if (!text.empty() && is_plain(text, "/._-:,+@")) return std::string(text);
  if (printable(text) == text && text.find_first_of("'\n") == std::string_view::npos)
    return fmt::format("'{}'", text);
  std::string escaped;
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') escaped += '\\';
    escaped += letter == '\n' ? std::string("\\n") : printable(std::string_view(&letter, 1));
  }
  return fmt::format("$'{}'", escaped);
}

std::string shell_comment(std::string_view text) {
  const std::string shown = printable(text);
  std::string lines;
  for (const std::string_view line : split(shown, '\n'))
    lines += line.empty() ? "#\n" : fmt::format("# {}\n", line);
  return lines;
}

void ShellWord::add_text(std::string_view text) {
  text_ += text;
}

void ShellWord::add_expansion(std::string_view expansion) {
  spelled_ = in_a_row(in_a_row(spelled_, beside_an_expansion(text_)), fmt::format("\"{}\"", expansion));
  text_.clear();
}

std::string ShellWord::spelled() const {
  return spelled_.empty() ? shell_quoted(text_) : in_a_row(spelled_, beside_an_expansion(text_));
}

}  // namespace misstep
