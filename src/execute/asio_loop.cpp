#include "misstep/execute/asio_loop.hpp"

#include <csignal>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace misstep {

struct AsioLoop::Parts {
  boost::asio::io_context context{1};
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work{context.get_executor()};
  boost::asio::steady_timer timer{context};
  boost::asio::signal_set signals{context};
  Instant armed_for = Instant::max();
};

AsioLoop::AsioLoop() : parts_(std::make_unique<Parts>()) {}

AsioLoop::~AsioLoop() = default;

boost::asio::io_context& AsioLoop::context() {
  return parts_->context;
}

void AsioLoop::on_interrupt(std::function<void()> handler) {
  parts_->signals.add(SIGINT);
  parts_->signals.add(SIGTERM);
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) parts_->signals.add(SIGHUP);  // unless under nohup
  parts_->signals.async_wait(
      [this, handler = std::move(handler)](const boost::system::error_code& error, int) {
        if (error) return;
        parts_->signals.clear();
        static_cast<void>(std::signal(SIGHUP, SIG_IGN));  // a terminal that closes sends it twice
        handler();
      });
}

void AsioLoop::turn() {
  // Setting the timer is a system call, so it is moved only for an earlier alarm.
  if (next_alarm() < parts_->armed_for) {
    parts_->armed_for = next_alarm();
    parts_->timer.expires_at(parts_->armed_for);
    parts_->timer.async_wait([this](const boost::system::error_code& error) {
      if (error) return;
      parts_->armed_for = Instant::max();
      ring_due_alarms();
    });
  }
  parts_->context.run_one();
}

}  // namespace misstep
