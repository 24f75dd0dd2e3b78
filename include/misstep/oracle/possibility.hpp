#pragma once

#include <vector>

#include "misstep/model/premise.hpp"

namespace misstep {

// A stretch of the time that the target's timers follow: real time, or its test clock. Both ends are
// included.
struct Window {
  Duration earliest{};
  Duration latest{};

  bool operator==(const Window&) const = default;
};

// A call that got no verdict.
struct Flight {
  Call call;
  Duration sent{};
  bool broken_off = false;
  Premises premises;
};

// One thing that may be true of the system.
struct Possibility {
  struct Deadline {
    EntityId entity{};
    TimerId timer{};
    Window due;  // both ends are Duration::max() once it has run out without leaving the state
  };
  // A flight that has not taken effect, or of which only the `then` is left.
  struct InAir {
    std::size_t flight = 0;
    const Transition* begun = nullptr;
    bool has_nonce = false;  // so a retry may show that it has landed, even where that changed nothing

    bool operator==(const InAir&) const = default;
  };

  Configuration configuration;
  std::vector<Deadline> deadlines;  // by entity, then in the order of its state's timers
  std::vector<InAir> in_air;
  Duration floor{};  // all that led here happened, at the earliest, at this time
};

struct Timing {
  double speed = 1;
  Duration slack{};
  Duration settle{};
  bool test_clock = false;
};

}  // namespace misstep
