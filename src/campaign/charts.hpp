#pragma once

#include <array>

#include "misstep/model/model.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// Keeps a result's latencies and samples, in memory that does not grow with the length of the run.
class Charts {
 public:
  Charts(const Model& model, Result& result) : model_(model), result_(result), recent_(model.events.size()) {}

  void record(EventId event, Duration latency);
  void set_gauges(std::map<std::string, double> values) { gauges_ = std::move(values); }
  // Adds a sample if one is due. The result's counts are up to date.
  void sample(std::uint64_t covered, bool is_last);

 private:
  using Histogram = std::array<std::uint32_t, 128>;

  const Model& model_;
  Result& result_;
  Indexed<EventId, Histogram> recent_;  // since the last sample
  std::map<std::string, double> gauges_;
};

}  // namespace misstep
