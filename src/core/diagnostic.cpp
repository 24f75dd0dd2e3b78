#include "misstep/core/diagnostic.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "utf8.hpp"

namespace misstep {
namespace {

// The user's line, and a marker under the column. Of a long line, only the part around the column.
std::string marked_line(const Location& location) {
  constexpr int most_before = 100;
  std::string_view line = location.line_text();
  if (trimmed(line).empty()) return {};
  int before = std::max(0, location.column - 1);
  const bool cut = before > most_before;
  for (; before > most_before && !line.empty(); --before) take_character(line);
  std::string shown = (cut ? "…" : "") + shortened(line, 240);
  std::ranges::replace(shown, '\t', ' ');
  std::string text = fmt::format("{:>5} | {}\n", location.line, printable(shown));
  if (location.column > 0)
    text += fmt::format("      | {:>{}}\n", '^', std::min(before, most_before) + (cut ? 2 : 1));
  return text;
}

}  // namespace

std::string to_text(const Diagnostic& diagnostic) {
  const char* severity = diagnostic.severity == Severity::error     ? "error"
                         : diagnostic.severity == Severity::warning ? "warning"
                                                                    : "note";
  std::string text = diagnostic.location.file ? printable(to_text(diagnostic.location)) + ": " : "";
  text += fmt::format("{}: {}\n", severity, printable(shortened(diagnostic.message, 2000)));
  text += marked_line(diagnostic.location);
  if (diagnostic.hint.empty()) return text;
  const std::string hint = printable(shortened(diagnostic.hint, 4000));
  char mark = '=';
  for (const std::string_view line : split(hint, '\n'))
    text += fmt::format("      {} {}\n", std::exchange(mark, ' '), line);
  return text;
}

void Diagnostics::add(Diagnostic diagnostic) {
  for (const Diagnostic& recent : all_ | std::views::reverse | std::views::take(64)) {
    if (recent.location.line == diagnostic.location.line &&
        recent.location.column == diagnostic.location.column &&
        recent.location.file == diagnostic.location.file && recent.message == diagnostic.message) {
      return;
    }
  }
  if (diagnostic.severity == Severity::error) ++errors_;
  all_.push_back(std::move(diagnostic));
}

void Diagnostics::error(Location location, std::string message, std::string hint) {
  add({Severity::error, std::move(location), std::move(message), std::move(hint)});
}

void Diagnostics::warning(Location location, std::string message, std::string hint) {
  add({Severity::warning, std::move(location), std::move(message), std::move(hint)});
}

void Diagnostics::note(Location location, std::string message, std::string hint) {
  add({Severity::note, std::move(location), std::move(message), std::move(hint)});
}

void Diagnostics::throw_if_errors() const {
  if (has_errors()) throw InputError(all_);
}

InputError::InputError(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {
  constexpr std::size_t most_shown = 50;
  std::ranges::stable_sort(diagnostics_, std::greater{}, &Diagnostic::severity);
  for (const Diagnostic& diagnostic : diagnostics_ | std::views::take(most_shown))
    text_ += to_text(diagnostic);
  if (diagnostics_.size() > most_shown)
    text_ += fmt::format("… and {} more\n", diagnostics_.size() - most_shown);
}

InputError::InputError(Location location, std::string message, std::string hint)
    : InputError(std::vector{
          Diagnostic{Severity::error, std::move(location), std::move(message), std::move(hint)}}) {}

}  // namespace misstep
