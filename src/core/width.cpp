#include <clocale>
#include <cwchar>

#include "misstep/core/text.hpp"
#include "utf8.hpp"

namespace misstep {
namespace {

// Takes the first character off `text`.
std::size_t take_width(std::string_view& text) {
  const char32_t character = take_character(text).value_or('?');
  if (character < 0x80) return 1;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(character));
  uselocale(before);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

}  // namespace

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_width(text);
  return width;
}

std::string_view fitting_start(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t before = text.size() - rest.size();
    used += take_width(rest);
    if (used > width) return text.substr(0, before);
  }
  return text;
}

}  // namespace misstep
