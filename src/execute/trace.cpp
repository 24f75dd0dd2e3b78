#include "misstep/execute/trace.hpp"

#include <algorithm>
#include <span>

namespace misstep {

Steps Trace::steps(std::size_t count) const {
  Steps all;
  for (const StepRecord& record : std::span(records).first(std::min(count, records.size())))
    all.push_back(record.step);
  return all;
}

}  // namespace misstep
