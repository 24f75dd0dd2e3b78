#include "misstep/execute/trace.hpp"

#include <array>

namespace misstep {

std::string_view to_text(Role role) {
  static constexpr std::array<std::string_view, 11> names{"login",   "connect",  "setup",   "create",
                                                          "event",   "observe",  "advance", "restart",
                                                          "cleanup", "teardown", "gauges"};
  return names.at(static_cast<std::size_t>(role));
}

Steps Trace::steps(std::size_t count) const {
  Steps all;
  for (const StepRecord& record : std::span(records).first(std::min(count, records.size())))
    all.push_back(record.step);
  return all;
}

}  // namespace misstep
