#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/core.h>

#include "misstep/core/diagnostic.hpp"
#include "utf8.hpp"

namespace misstep {
namespace {

void expect_utf8(const Source& source) {
  int line = 1;
  for (std::string_view rest = source->text; !rest.empty();) {
    const char32_t character = take_character(rest).value_or(0);
    if (character == 0)
      throw InputError({source, line, 0}, "this is not UTF-8 text", "save the file as UTF-8");
    if (character == '\n') ++line;
  }
}

}  // namespace

Source make_source(std::string path, std::string text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return std::make_shared<const SourceFile>(SourceFile{std::move(path), std::move(text)});
}

Source read_source(const std::string& path) {
  const Location whole{make_source(path, {})};
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 65536> block;
  while (file && text.size() <= most_file_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (text.size() > most_file_bytes) {
    throw InputError(whole, fmt::format("the file is larger than the limit of {} MB", most_file_bytes >> 20));
  }
  if (!file.eof()) throw InputError(whole, fmt::format("cannot read the file: {}", std::strerror(errno)));
  Source source = make_source(path, std::move(text));
  expect_utf8(source);
  return source;
}

std::string_view Location::line_text() const {
  if (!file || line < 1) return {};
  std::string_view rest = file->quotable.empty() ? file->text : file->quotable;
  for (int skipped = 1; skipped < line; ++skipped) {
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) return {};
    rest.remove_prefix(end + 1);
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string to_text(const Location& location) {
  if (!location.file) return {};
  if (location.line < 1) return location.file->path;
  return fmt::format("{}:{}:{}", location.file->path, location.line, std::max(1, location.column));
}

}  // namespace misstep
