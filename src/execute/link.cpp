#include "misstep/execute/link.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

namespace misstep {

using namespace std::chrono_literals;

Link::Link(Loop& loop, double rate) : loop_(loop), interval_(rate > 0 ? scaled(1s, 1 / rate) : 0s) {}

bool Link::take_turn() {
  if (restarting_ > 0) return false;
  const Duration interval = std::max(interval_, penalty_);
  if (interval == 0s && paused_until_ <= last_news_) return true;  // without reading the clock
  const Instant now = loop_.now();
  if (now < std::max(next_turn_, paused_until_)) return false;
  next_turn_ = now + interval;
  return true;
}

Task<bool> Link::wait_for_turn(Stop& stop, bool despite_restart) {
  const auto is_held = [&] { return restarting_ > 0 && !despite_restart; };
  while (true) {
    const Instant turn = std::max({next_turn_, paused_until_, loop_.now() + (is_held() ? 10ms : 0ms)});
    if (!is_held()) next_turn_ = turn + std::max(interval_, penalty_);
    if (!co_await stop.sleep_until(turn)) co_return false;
    if (!is_held() && paused_until_ <= turn) co_return true;
  }
}

Instant Link::turn_for(std::size_t requests) const {
  return std::max({loop_.now(), next_turn_, paused_until_}) +
         std::max(interval_, penalty_) * (static_cast<int>(requests) - 1);
}

void Link::note(const Reply& reply, Told told) {
  if (reply.fate != Fate::not_sent) ++requests_;
  if (reply.fate == Fate::broken_off) return;
  if (told == Told::unknown) return note_silence(reply);
  if (told != Told::busy) {
    ++answers_;
    penalty_ = penalty_ * 49 / 50;
  }
  note_answer(reply);
}

void Link::note_answer(const Reply& reply) {
  latency_ += (reply.received - reply.sent - latency_) / 8;
  silences_in_a_row_ = 0;
  last_news_ = reply.received;
  if (!is_down() || reply.sent < outages_.back().began) return;
  outages_.back().ended = reply.received;
  past_downtime_ += reply.received - outages_.back().began;
  spdlog::info("the target is back after {:.1f} s", in_seconds(reply.received - outages_.back().began));
}

// Only a silence that began after the last news counts, or one hung cell on many entities would be an outage.
void Link::note_silence(const Reply& reply) {
  constexpr int silences_in_an_outage = 4;
  constexpr std::size_t most_outages_listed = 1000;
  if (restarting_ > 0 || reply.sent < restart_excuses_until_) return;
  const bool unreachable = reply.fate == Fate::not_sent || reply.fate == Fate::unusable;
  if (reply.sent < last_news_ && !unreachable) return;
  last_news_ = reply.received;
  if (silences_in_a_row_++ == 0) first_silence_ = reply.sent;
  if (is_down() || (!unreachable && silences_in_a_row_ < silences_in_an_outage)) return;
  if (outages_.size() == most_outages_listed) outages_.erase(outages_.begin());
  ++disruptions_;
  outages_.push_back(
      {first_silence_, std::nullopt, timestamp_now(),
       reply.fate == Fate::answered ? fmt::format("it answers {}", reply.status) : reply.problem,
       reply.fate == Fate::unusable});
  spdlog::warn("the target is down: {}", outages_.back().cause);
}

void Link::back_off(Duration pause) {
  const Instant now = loop_.now();
  if (paused_until_ <= now) penalty_ = std::clamp<Duration>(penalty_ * 2, 1ms, 1s);
  paused_until_ = std::max(paused_until_, now + pause);
}

void Link::begin_restart() {
  ++restarting_;
  ++restarts_;
  ++disruptions_;
}

void Link::end_restart() {
  --restarting_;
  restart_excuses_until_ = loop_.now() + 2s;  // the command may return before the target listens
}

Duration Link::downtime() const {
  return past_downtime_ + (is_down() ? loop_.now() - outages_.back().began : 0s);
}

}  // namespace misstep
