#include "misstep/core/time.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>

#include <fmt/chrono.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

std::optional<Duration> unit_named(std::string_view word) {
  static constexpr std::array<std::pair<std::string_view, Duration>, 6> units{{
      {"us microsecond microseconds", 1us},
      {"ms millisecond milliseconds", 1ms},
      {"s sec secs second seconds", 1s},
      {"m min mins minute minutes", 1min},
      {"h hr hrs hour hours", 1h},
      {"d day days", 24h},
  }};
  for (const auto& [names, unit] : units) {
    if (std::ranges::count(split(names, ' '), word) > 0) return unit;
  }
  return std::nullopt;
}

Duration grain_of(Duration length) {
  Duration grain = 1ms;
  for (const Duration coarser : std::initializer_list<Duration>{5ms, 10ms, 50ms, 100ms, 500ms, 1s, 5s, 10s,
                                                                30s, 1min, 5min, 30min, 1h}) {
    if (coarser * 25 <= length) grain = coarser;
  }
  return grain;
}

}  // namespace

Duration rounded_down(Duration length) {
  return length - length % grain_of(length);
}

Duration rounded_up(Duration length) {
  return rounded_down(length) + grain_of(length);
}

std::optional<Duration> parse_duration(std::string_view text) {
  constexpr Duration longest = 24h * 36500;
  const std::string lower = lowered(trimmed(text));
  if (lower == "0") return Duration::zero();
  double total = 0;
  std::string_view rest = lower;
  do {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), amount, std::chars_format::fixed);
    if (error != std::errc() || !(amount >= 0)) return std::nullopt;
    rest = trimmed({end, rest.end()});
    const std::string_view word = rest.substr(0, rest.find_first_of("0123456789 "));
    const std::optional<Duration> unit = unit_named(word);
    if (!unit) return std::nullopt;
    total += amount * static_cast<double>(unit->count());
    rest = trimmed(rest.substr(word.size()));
  } while (!rest.empty());
  if (total > static_cast<double>(longest.count())) return std::nullopt;
  return Duration(std::llround(total));
}

std::string to_text(Duration duration) {
  if (duration < 0s) return "-" + to_text(-duration);
  if (duration > 0s && duration < 1s)
    return fmt::format("{}ms", static_cast<double>(duration.count()) / 1000);
  std::string text;
  if (duration >= 1h) text += fmt::format("{}h", duration / 1h);
  if (duration % 1h >= 1min) text += fmt::format("{}m", duration % 1h / 1min);
  if (duration % 1min > 0s || text.empty()) {
    text += fmt::format("{:.6f}", in_seconds(duration % 1min));
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
    text += 's';
  }
  return text;
}

std::string timestamp_now() {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace misstep
