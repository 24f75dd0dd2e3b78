#pragma once

#include <algorithm>
#include <functional>
#include <span>

namespace misstep {

struct Repetition {
  std::size_t period = 1;
  std::size_t times = 1;

  std::size_t length() const { return period * times; }
};

// The loop at the front of `steps` that covers the most of them, or else the first step alone.
// Steps are compared by `face_of`.
template <typename AnyStep, typename Face = std::identity>
Repetition opening_loop(std::span<const AnyStep> steps, std::size_t longest_period, std::size_t fewest_times,
                        Face face_of = {}) {
  constexpr std::size_t fewest_steps = 5;  // a shorter loop reads better written out
  Repetition best;
  for (std::size_t period = 1; period <= std::min(longest_period, steps.size()); ++period) {
    const auto end = std::ranges::mismatch(steps.subspan(period), steps, {}, face_of, face_of).in1;
    const Repetition loop{period, static_cast<std::size_t>(end - steps.begin()) / period};
    if (loop.times >= fewest_times && loop.length() >= fewest_steps && loop.length() > best.length())
      best = loop;
  }
  return best;
}

}  // namespace misstep
