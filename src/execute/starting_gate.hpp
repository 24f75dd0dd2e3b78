#pragma once

#include <vector>

#include "misstep/core/driver.hpp"
#include "misstep/core/loop.hpp"

namespace misstep {

// Holds the last bytes of a race's calls until all are ready, then lets them go together or `stagger` apart.
class StartingGate {
 public:
  // After `patience`, the first to be ready waits no longer: it may hold a lock that the others are waiting
  // for.
  StartingGate(Loop& loop, std::size_t runners, Duration stagger, Duration patience, bool is_reversed)
      : loop_(loop),
        places_(runners),
        stagger_(stagger),
        patience_(patience),
        is_reversed_(is_reversed && stagger == Duration::zero()) {}
  StartingGate(const StartingGate&) = delete;
  StartingGate& operator=(const StartingGate&) = delete;
  ~StartingGate() {
    for (const Loop::Alarm& alarm : alarms_) loop_.cancel(alarm);
  }

  // With no `release`, the call has ended, and is not waited for. Only a call's first arrival counts.
  void arrive(std::size_t runner, Driver::Release release) {
    if (std::exchange(places_[runner].arrived, true)) return;
    places_[runner].release = std::move(release);
    if (++arrivals_ == places_.size() || is_open_) return open();
    if (arrivals_ == 1) alarms_.push_back(loop_.set_alarm(loop_.now() + patience_, [this] { open(); }));
  }

 private:
  void open() {
    is_open_ = true;
    const Instant start = loop_.now();
    for (std::size_t turn = 0; turn < places_.size(); ++turn) {
      const std::size_t place = is_reversed_ ? places_.size() - 1 - turn : turn;
      if (!places_[place].release) continue;
      alarms_.push_back(loop_.set_alarm(start + stagger_ * static_cast<int>(place),
                                        std::exchange(places_[place].release, nullptr)));
    }
  }

  struct Place {
    bool arrived = false;
    Driver::Release release;
  };

  Loop& loop_;
  std::vector<Place> places_;
  Duration stagger_;
  Duration patience_;
  bool is_reversed_;
  std::size_t arrivals_ = 0;
  bool is_open_ = false;
  std::vector<Loop::Alarm> alarms_;
};

}  // namespace misstep
