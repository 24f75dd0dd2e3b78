#include "shell.hpp"

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Neighbours in double quotes read better as one.
std::string in_a_row(std::string left, std::string_view right) {
  if (!left.ends_with('"') || !right.starts_with('"')) return left.append(right);
  left.pop_back();
  return left.append(right.substr(1));
}

std::string beside_an_expansion(std::string_view text) {
  if (text.empty()) return {};
  return is_alphanumeric_or(text, " /._-:,=?&%+@") ? fmt::format("\"{}\"", text) : shell_quoted(text);
}

}  // namespace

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
