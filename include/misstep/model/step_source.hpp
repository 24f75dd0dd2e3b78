#pragma once

#include <optional>
#include <span>
#include <vector>

#include "misstep/model/state_space.hpp"

namespace misstep {

// A timer's deadline as seen from now, in the model's time.
struct RunningTimer {
  EntityId entity{};
  TimerId timer{};
  Duration earliest{};  // it cannot fire before this
  Duration latest{};    // it must have fired after this
};

// Where a sequence stands between two steps.
struct Situation {
  std::vector<const Configuration*> configurations;  // those that may be true: at least one
  std::vector<RunningTimer> timers;                  // of the first configuration
  std::size_t calls_in_air = 0;

  // Of the step just judged:
  std::vector<ItemId> taken;  // the items that it is known to have exercised
  Duration latency{};         // how long its call took, where it was a plain call with a reply
};

// Chooses the steps of one sequence.
class StepSource {
 public:
  virtual ~StepSource() = default;

  // Nothing ends the sequence.
  virtual std::optional<Step> next(const Situation& situation) = 0;
  // The step was sent, and the system agreed with the model.
  virtual void judged(const Step& /*step*/, const Situation& /*situation*/) {}
  // The step was not sent: it might have landed on `skip`, or a placeholder had no value.
  // Says whether to go on.
  virtual bool declined(const Step& /*step*/) { return false; }
};

// Steps that are known beforehand.
class FixedSteps : public StepSource {
 public:
  explicit FixedSteps(std::span<const Step> steps) : rest_(steps) {}

  std::optional<Step> next(const Situation& /*situation*/) override {
    if (rest_.empty()) return std::nullopt;
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

 private:
  std::span<const Step> rest_;
};

}  // namespace misstep
