#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace misstep {

using Duration = std::chrono::microseconds;
using Instant = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline Instant steady_now() {
  return std::chrono::time_point_cast<Duration>(std::chrono::steady_clock::now());
}

inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

inline Duration scaled(Duration duration, double factor) {
  return std::chrono::round<Duration>(duration * factor);
}

// A length that reads well, within 4% or a millisecond of `length`.
Duration rounded_down(Duration length);
Duration rounded_up(Duration length);

// "250ms", "1.5s", "1h30m", "30 minutes". Only zero may lack its unit. At most 100 years.
std::optional<Duration> parse_duration(std::string_view text);

// The exact spelling that parse_duration reads back: "29m30s", "2.5ms".
std::string to_text(Duration duration);

// The present time of day in UTC, as "2027-01-02T03:04:05Z".
std::string timestamp_now();

}  // namespace misstep
