#pragma once

#include <algorithm>
#include <vector>

#include "misstep/core/hash.hpp"
#include "misstep/core/id.hpp"
#include "misstep/core/time.hpp"
#include "misstep/core/value.hpp"

namespace misstep {

// One event for one entity.
struct Call {
  EventId event{};
  EntityId entity{};
  // In the order that the event declares them. One that the model computes is null until it is sent.
  std::vector<Value> arguments;

  bool operator==(const Call&) const = default;
  std::uint64_t arguments_hash(std::uint64_t seed) const {
    for (const Value& argument : arguments) seed = mixed(seed, argument.hash());
    return seed;
  }
};

enum class Interrupt { half_sent, abandoned, stalled, restart };

struct Step {
  enum class Kind { call, wait, interrupt, race };

  Kind kind = Kind::call;
  std::vector<Call> calls;  // none in a wait, two to four in a race, otherwise one
  // A wait's length in the model's time; otherwise real time between a race's calls, or into an interrupt.
  Duration delay{};
  Interrupt interrupt = Interrupt::half_sent;
  bool reset = false;  // an abandoned call's connection is reset, not closed

  static Step of(Call call) {
    Step step;
    step.calls.push_back(std::move(call));
    return step;
  }
  static Step wait(Duration length) { return {.kind = Kind::wait, .delay = length}; }

  bool operator==(const Step&) const = default;
};

// Loops are written out; only files and reports fold them into `repeat`.
using Steps = std::vector<Step>;

inline bool depends_on_timing(const Steps& steps) {
  return std::ranges::any_of(steps, [](const Step& step) {
    return step.kind == Step::Kind::race || step.kind == Step::Kind::interrupt;
  });
}

// With no race, interrupt or wait.
inline bool is_plain(const Steps& steps) {
  return std::ranges::all_of(steps, [](const Step& step) { return step.kind == Step::Kind::call; });
}

}  // namespace misstep
