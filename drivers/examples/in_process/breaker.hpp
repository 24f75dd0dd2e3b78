#pragma once

#include <chrono>
#include <string>

// The code under test, which knows nothing of misstep. Two failures in a row stop all calls for a while.
class Breaker {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Breaker(Clock::duration pause) : pause_(pause) {}

  bool allows_call(Clock::time_point now) const { return failures_ < 2 || now >= last_failure_ + pause_; }

  void record(bool succeeded, Clock::time_point now) {
    failures_ = succeeded ? 0 : failures_ + 1;
    if (!succeeded) last_failure_ = now;
  }

  std::string state(Clock::time_point now) const {
    if (failures_ < 2) return failures_ == 0 ? "closed" : "shaky";
    return allows_call(now) ? "half open" : "open";
  }

 private:
  Clock::duration pause_;
  int failures_ = 0;
  Clock::time_point last_failure_;
};
