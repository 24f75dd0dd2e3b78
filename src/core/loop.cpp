#include "misstep/core/loop.hpp"

#include <algorithm>
#include <stdexcept>

namespace misstep {

Task<> when_all(std::vector<Task<>> tasks) {
  for (Task<>& task : tasks) task.start();
  std::exception_ptr first_error;
  for (Task<>& task : tasks) {
    try {
      co_await task;
    } catch (...) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  if (first_error) std::rethrow_exception(first_error);
}

Loop::Alarm Loop::set_alarm(Instant when, std::function<void()> ring) {
  const Alarm alarm{when, ++alarms_set_};
  alarms_.emplace(alarm, std::move(ring));
  return alarm;
}

Task<> Loop::sleep_until(Instant when) {
  Signal never(*this);
  co_await never.wait(when);
}

void Loop::ring_due_alarms() {
  // Alarms that are set meanwhile wait for the next turn, so that they cannot starve the sockets.
  const Instant present = now();
  const std::uint64_t last = alarms_set_;
  while (next_alarm() <= present && alarms_.begin()->first.second <= last) {
    const auto alarm = alarms_.extract(alarms_.begin());
    alarm.mapped()();
  }
}

void SimulatedLoop::turn() {
  if (next_alarm() == Instant::max()) throw std::logic_error("every task waits for another");
  now_ = std::max(now_, next_alarm());
  ring_due_alarms();
}

struct Signal::Waiter : std::suspend_always {
  Loop& loop;
  Instant deadline;
  std::coroutine_handle<> sleeper;
  Loop::Alarm alarm;

  void wake_at(Instant when) {
    loop.cancel(alarm);
    alarm = loop.set_alarm(when, [this] { sleeper.resume(); });
  }
  void await_suspend(std::coroutine_handle<> handle) {
    sleeper = handle;
    wake_at(deadline);
  }
};

Task<> Signal::wait(Instant deadline) {
  Waiter waiter{{}, loop_, deadline, {}, {}};
  const auto place = waiters_.insert(waiters_.end(), &waiter);
  co_await waiter;
  waiters_.erase(place);
}

void Signal::notify() {
  for (Waiter* waiter : waiters_) waiter->wake_at(loop_.now());
}

Task<bool> Stop::sleep_until(Instant when) {
  if (!requested_) co_await signal_.wait(when);
  co_return !requested_;
}

}  // namespace misstep
