#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>

#include "misstep/core/task.hpp"
#include "misstep/core/time.hpp"

namespace misstep {

// A clock with alarms, on the one thread that does all the work.
class Loop {
 public:
  using Alarm = std::pair<Instant, std::uint64_t>;

  virtual ~Loop() = default;
  virtual Instant now() const = 0;

  // `ring` is never called from within this call, even where `when` has passed.
  Alarm set_alarm(Instant when, std::function<void()> ring);
  void cancel(const Alarm& alarm) { alarms_.erase(alarm); }

  Task<> sleep_until(Instant when);
  Task<> sleep_for(Duration length) { return sleep_until(now() + length); }

  // Turns the loop until the task has ended.
  template <typename Result>
  Result run(Task<Result> task) {
    task.start();
    while (!task.done()) turn();
    return task.await_resume();
  }

 protected:
  // Waits for something to happen, and handles it.
  virtual void turn() = 0;

  Instant next_alarm() const { return alarms_.empty() ? Instant::max() : alarms_.begin()->first.first; }
  void ring_due_alarms();

 private:
  std::map<Alarm, std::function<void()>> alarms_;
  std::uint64_t alarms_set_ = 0;
};

// Time jumps to the next alarm, so that a night takes a moment and a seed fixes everything.
class SimulatedLoop final : public Loop {
 public:
  Instant now() const override { return now_; }

 private:
  void turn() override;

  Instant now_{std::chrono::hours(1)};
};

// Lets coroutines wait until something has changed.
class Signal {
 public:
  explicit Signal(Loop& loop) : loop_(loop) {}

  // Until notify() or `deadline`, whichever comes first.
  Task<> wait(Instant deadline = Instant::max());
  void notify();

 private:
  struct Waiter;

  Loop& loop_;
  std::list<Waiter*> waiters_;
};

// Asks work to end at its next step, and wakes it where it sleeps.
class Stop {
 public:
  explicit Stop(Loop& loop) : signal_(loop) {}

  bool requested() const { return requested_; }
  void request() {
    requested_ = true;
    signal_.notify();
  }

  // False where a stop cut the sleep short.
  Task<bool> sleep_until(Instant when);

 private:
  Signal signal_;
  bool requested_ = false;
};

}  // namespace misstep
