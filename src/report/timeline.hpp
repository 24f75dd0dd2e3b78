#pragma once

#include <string>
#include <vector>

#include "misstep/report/result.hpp"

namespace misstep {

// When the requests around a race, an interrupt or a wait were in the air.
struct Timeline {
  struct Lane {
    std::string label;
    std::string outcome;  // how the reply was told
    bool judged = false;  // a step's own call
    bool waiting = false;
    Duration from{};  // from the start of the first lane
    Duration to{};

    std::string times() const;  // "at 0.5ms for 4.5ms"
  };

  std::vector<Lane> lanes;
  Duration length{1};

  // From 0 to 1.
  double position(Duration moment) const { return in_seconds(moment) / in_seconds(length); }
};

// From the last race or interrupt on, or all of a sequence with waits. Plain calls alone give no lanes.
Timeline timeline_of(const Finding& finding, std::size_t most_lanes);

}  // namespace misstep
