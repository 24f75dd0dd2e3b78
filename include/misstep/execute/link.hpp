#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/config/binding.hpp"
#include "misstep/core/loop.hpp"

namespace misstep {

// What all sequences know of the way to the target: how fast they may send, and whether it is up.
class Link {
 public:
  struct Outage {
    Instant began;
    std::optional<Instant> ended;
    std::string timestamp;
    std::string cause;
    bool is_unusable = false;  // a bad certificate, or a driver program that has died
  };

  // `rate` is in requests a second; 0 is no limit.
  Link(Loop& loop, double rate);

  // Takes the turn of one request, where that needs no waiting.
  bool take_turn();
  // Waits for it. False where a stop came first.
  Task<bool> wait_for_turn(Stop& stop, bool despite_restart);
  // When the last of this many requests could go, if they asked now.
  Instant turn_for(std::size_t requests) const;

  void note(const Reply& reply, Told told);
  // A command says nothing of the way to the target, but it is a request all the same.
  void count_command() { ++requests_; }
  // The target asked everyone to slow down.
  void back_off(Duration pause);
  bool is_backing_off() const { return paused_until_ > loop_.now(); }

  // While misstep itself restarts the target, nothing else is sent and silence is no outage.
  void begin_restart();
  void end_restart();
  bool is_restarting() const { return restarting_ > 0; }

  std::uint64_t requests() const { return requests_; }
  std::uint64_t answers() const { return answers_; }
  // Outages and restarts so far. A sequence that spans one may have lost its entity.
  std::uint64_t disruptions() const { return disruptions_; }
  std::uint64_t restarts() const { return restarts_; }
  bool is_down() const { return !outages_.empty() && !outages_.back().ended; }
  const std::vector<Outage>& outages() const { return outages_; }  // the latest thousand
  Duration downtime() const;
  Duration usual_latency() const { return latency_; }

 private:
  void note_answer(const Reply& reply);
  void note_silence(const Reply& reply);

  Loop& loop_;
  Duration interval_;
  Duration penalty_{};  // a longer interval, since the target last said that it was too busy
  Instant next_turn_;
  Instant paused_until_;
  int restarting_ = 0;
  Instant restart_excuses_until_;

  std::uint64_t requests_ = 0;
  std::uint64_t answers_ = 0;
  std::uint64_t disruptions_ = 0;
  std::uint64_t restarts_ = 0;
  Duration latency_{};
  int silences_in_a_row_ = 0;
  Instant first_silence_;
  Instant last_news_;
  std::vector<Outage> outages_;
  Duration past_downtime_{};
};

}  // namespace misstep
