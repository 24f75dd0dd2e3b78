#include "crew.hpp"

#include <algorithm>

namespace misstep {

// One job means one entity at a time, for a system that can hold no more.
Crew::Crew(Loop& loop, const Config& config, const Link& link, Job job)
    : loop_(loop),
      link_(link),
      job_(std::move(job)),
      jobs_(config.jobs),
      most_running_(
          jobs_ == 1 ? 1 : std::clamp<std::size_t>(16 * jobs_, jobs_, std::max<std::size_t>(jobs_, 1000))),
      shares_little_(jobs_ == 1 || !config.pool.empty()),
      idle_(loop) {}

// While `rate` holds requests back, another sequence makes the others slower, and must make its own way to
// the deep states. That tells most in a run's first requests, so the jobs join in one by one.
bool Crew::would_only_queue() const {
  constexpr std::uint64_t requests_a_job = 40;
  return link_.requests() < requests_a_job * awake_ && link_.turn_for(1) > loop_.now();
}

bool Crew::has_room() const {
  if (dismissed_ || out_of_work_ || awake_ >= jobs_ || running_ >= most_running_ || room_ == Room::all)
    return false;
  return (room_ == Room::none || loop_.now() >= quiet_until_) && !would_only_queue();
}

void Crew::fill() {
  if (!has_room() || std::exchange(is_filling_, true)) return;  // a job that starts may ask for more at once
  workers_.remove_if([](const Task<>& worker) { return worker.done(); });
  while (has_room()) workers_.emplace_back(work()).start();
  is_filling_ = false;
}

Task<> Crew::work() {
  const std::function<void(bool)> on_sleep = [this](bool asleep) {
    awake_ += asleep ? -1 : 1;
    if (asleep) fill();
  };
  do {
    ++running_;
    ++awake_;
    if (!co_await job_(on_sleep)) out_of_work_ = true;
    --awake_;
    --running_;
  } while (has_room());
  if (is_idle()) idle_.notify();
}

void Crew::hold() {
  if (room_ != Room::none) return;
  room_ = Room::quiet;
  quiet_until_ = loop_.now() + std::chrono::seconds(1);
}

Task<> Crew::make_room(Room room) {
  room_ = shares_little_ ? Room::all : room;
  quiet_until_ = loop_.now() + std::chrono::seconds(5);
  if (room_ == Room::all) co_await until_idle();
  fill();
}

void Crew::reclaim_room() {
  room_ = Room::none;
  fill();
}

Task<> Crew::until_idle() {
  while (!is_idle()) co_await idle_.wait();
}

}  // namespace misstep
