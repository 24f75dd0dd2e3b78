#include "screen.hpp"

#include <clocale>
#include <cstdlib>
#include <cwchar>

#include <boost/locale/utf.hpp>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Takes the first character off `text`.
std::size_t take_width(std::string_view& text) {
  const char* next = text.data();
  const auto character = boost::locale::utf::utf_traits<char>::decode(next, text.data() + text.size());
  text.remove_prefix(static_cast<std::size_t>(next - text.data()));
  if (character < 0x80) return 1;
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(unicode);
  const int width = wcwidth(static_cast<wchar_t>(character));
  uselocale(before);
  return width < 0 ? 1 : static_cast<std::size_t>(width);
}

// The longest start of `text` that fits.
std::string_view fitting_start(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t before = text.size() - rest.size();
    used += take_width(rest);
    if (used > width) return text.substr(0, before);
  }
  return text;
}

std::string padding(std::string_view text, std::size_t width) {
  return repeated(" ", width - std::min(width, width_of(text)));
}

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

}  // namespace

TerminalStyle style_of(int descriptor) {
  constexpr std::size_t narrowest = 60, widest_useful = 160;
  TerminalStyle style;
  if (isatty(descriptor) == 0) return style;
  const char* terminal = std::getenv("TERM");
  style.color = !is_set("NO_COLOR") && (terminal == nullptr || std::string_view(terminal) != "dumb");
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    style.columns = std::clamp<std::size_t>(size.ws_col, narrowest, widest_useful);
  }
  return style;
}

std::string inked(std::string_view text, Ink ink, const TerminalStyle& style) {
  if (!style.color || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(ink), text);
}

std::size_t width_of(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += take_width(text);
  return width;
}

std::string left_aligned(std::string_view text, std::size_t width) {
  return std::string(text) + padding(text, width);
}

std::string right_aligned(std::string_view text, std::size_t width) {
  return padding(text, width).append(text);
}

std::string clipped(std::string_view text, std::size_t width) {
  if (fitting_start(text, width).size() == text.size()) return std::string(text);
  return std::string(fitting_start(text, width - 1)) + "…";
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
  width = std::max<std::size_t>(width, 2);  // room for any character
  std::vector<std::string> lines;
  for (std::string_view rest : split(text, '\n')) {
    do {
      std::string_view line = fitting_start(rest, width);
      const std::size_t space = rest.rfind(' ', line.size());
      const bool between_words =
          line.size() < rest.size() && space != std::string_view::npos && space > line.size() / 2;
      if (between_words) line = rest.substr(0, space);
      lines.emplace_back(line);
      rest.remove_prefix(line.size() + (between_words ? 1 : 0));
    } while (!rest.empty());
  }
  return lines;
}

void add_line(std::string& out, std::string_view line) {
  out.append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
}

}  // namespace misstep
