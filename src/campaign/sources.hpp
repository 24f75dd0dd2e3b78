#pragma once

#include <functional>

#include "charts.hpp"
#include "coverage.hpp"
#include "misstep/model/step_source.hpp"

namespace misstep {

// A test of a plan. Its waits are a timer's exact length, so each is stretched until that timer must have
// fired.
class PlannedSteps final : public StepSource {
 public:
  explicit PlannedSteps(const Steps& steps) : steps_(steps) {}

  std::optional<Step> next(const Situation& situation) override;

 private:
  FixedSteps steps_;
};

// Passes another source's steps on, and counts what they cover.
class CountedSteps final : public StepSource {
 public:
  struct Counters {
    const Model& model;
    Coverage& coverage;
    Charts& charts;
    std::uint64_t& steps;
    std::function<bool()> should_end;
  };

  CountedSteps(StepSource& source, const Counters& counters) : source_(source), counters_(counters) {}

  std::optional<Step> next(const Situation& situation) override;
  void judged(const Step& step, const Situation& situation) override;
  bool declined(const Step& step) override { return source_.declined(step); }

  bool was_cut_short() const { return cut_short_; }

 private:
  StepSource& source_;
  const Counters& counters_;
  std::optional<ItemId> previous_;
  std::vector<ItemId> aimed_at_;  // by an interrupt
  bool cut_short_ = false;
};

}  // namespace misstep
