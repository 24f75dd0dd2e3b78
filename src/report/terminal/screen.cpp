#include "screen.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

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
