#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "misstep/core/time.hpp"

namespace misstep::drivers {

// A timer for deadlines that are moved far more often than they are reached. Clearing it, or setting it
// later, only stores a number: the timer underneath wakes at its old time and goes back to sleep.
class Alarm {
 public:
  // `ring` may destroy the alarm.
  Alarm(boost::asio::io_context& context, std::function<void()> ring)
      : state_(std::make_shared<State>(context, std::move(ring))) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() {
    clear();
    state_->timer.cancel();
  }

  void set(Instant due) {
    state_->due = due;
    if (due < state_->armed) arm(state_);
  }
  void set_in(Duration delay) { set(steady_now() + delay); }
  void clear() { state_->due = never; }

 private:
  static constexpr Instant never = Instant::max();

  struct State {
    State(boost::asio::io_context& context, std::function<void()> action)
        : timer(context), ring(std::move(action)) {}

    boost::asio::steady_timer timer;
    std::function<void()> ring;
    Instant due = never;
    Instant armed = never;
  };

  static void arm(const std::shared_ptr<State>& state) {
    state->armed = state->due;
    state->timer.expires_at(state->due);
    state->timer.async_wait([state](const boost::system::error_code& cancelled) {
      if (!cancelled) wake(state);
    });
  }

  static void wake(const std::shared_ptr<State>& state) {
    state->armed = never;
    if (state->due == never) return;
    if (state->due > steady_now()) return arm(state);
    state->due = never;
    state->ring();
  }

  std::shared_ptr<State> state_;
};

}  // namespace misstep::drivers
