#include "locator.hpp"

#include <algorithm>

#include "misstep/core/text.hpp"

namespace misstep {

const Location& Locator::at(std::size_t offset) {
  for (; offset_ < std::min(offset, text_.size()); ++offset_) {
    if (text_[offset_] == '\n') {
      ++location_.line;
      location_.column = 1;
    } else if ((text_[offset_] & 0xc0) != 0x80) {
      ++location_.column;
    }
  }
  return location_;
}

std::vector<Phrase> lines_of(const Source& source) {
  std::vector<Phrase> lines;
  int number = 0;
  for (const std::string_view line : split(source->text, '\n')) {
    ++number;
    if (trimmed(line).empty()) continue;
    const auto indent = static_cast<int>(trimmed(line).data() - line.data());
    lines.push_back({std::string(trimmed(line)), {source, number, indent + 1}});
  }
  return lines;
}

}  // namespace misstep
