#pragma once

#include <deque>
#include <functional>

#include "casebook.hpp"

namespace misstep {

// How much of the target an investigation needs for itself.
enum class Room {
  none,
  quiet,  // no new sequences, for a little while
  all,    // no other sequence at all
};

// Takes what sequences found, one thing at a time: confirms what may be weather, groups, and shrinks.
class Investigator {
 public:
  struct Hooks {
    std::function<Task<>(Room)> make_room;
    std::function<void(const Cause&)> avoid;
    std::function<void(const Case&)> on_opened;  // and it is on disk
    std::function<void(const Case&)> on_closed;
    std::function<void(std::string)> note;
    std::function<bool()> out_of_time;
    std::function<bool(StateId, EventId)> has_worked;
  };

  Investigator(Executor& executor, Casebook& casebook, Hooks hooks);

  void add_known(const FindingFile& file);
  void add_resumed(Finding finding);
  void take(Trace trace);

  bool has_failures_waiting() const { return !failures_.empty(); }
  bool has_work() const {
    return !stop_.requested() && !(failures_.empty() && rechecks_.empty() && suspicions_.empty());
  }
  // Until there is none left. Only one of these runs at a time.
  Task<> work();
  // Ends the replays that are under way, and leaves the rest of the work.
  void abandon() { stop_.request(); }

 private:
  struct Recheck {
    Case* subject = nullptr;
    int times = 0;
    std::string name;
  };

  // Of failures in one cell, at times that no one restart could span.
  struct Sightings {
    int apart = 0;
    Instant until = Instant::min();
    std::deque<std::shared_ptr<const Loss>> unexcused;  // the latest, since one was put down to a restart
  };
  using CellKey = std::tuple<FaultKind, StateId, std::optional<EventId>>;

  static CellKey key_of(const Signature& signature) {
    return {signature.kind, signature.state, signature.event};
  }
  void remember_passed(Trace& trace);
  void take_failure(Trace trace);
  void take_suspicion(Trace trace);
  Task<> examine_suspicion(Trace trace);
  Task<> recheck(Recheck job);
  Task<> shrink(Case& subject, Trace trace);
  void note_sighting(const Trace& trace);
  std::ptrdiff_t times_seen_alone(const Signature& signature) const;
  bool may_be_steady(const Trace& trace, const Conviction& conviction, bool has_passed) const;
  bool has_only_ever_failed(const Signature& signature) const;
  bool suggests_restart(const Trace& trace) const;
  bool is_restart_unless_it_comes_back(const Trace& trace) const;
  bool is_too_regular_for_restarts(const Trace& trace) const;
  void put_down_to_restart(Case& subject, const Loss& loss);
  Case* same_cause_elsewhere(const Conviction& conviction);
  bool merge_into_earlier(Case& subject, const Conviction* conviction);
  void settle_cause(Case& subject, std::optional<Cause> cause);

  Executor& executor_;
  Casebook& casebook_;
  Hooks hooks_;
  Stop stop_;
  Replayer replayer_;

  std::deque<std::pair<Case*, Trace>> failures_;
  std::deque<Recheck> rechecks_;
  std::deque<Trace> suspicions_;
  std::map<CellKey, std::uint64_t> times_suspected_;
  std::map<CellKey, Sightings> sightings_;
  std::deque<Signature> excused_;  // the latest failures that were put down to a restart
  std::deque<Steps> passed_;
  std::size_t passed_steps_ = 0;
};

}  // namespace misstep
