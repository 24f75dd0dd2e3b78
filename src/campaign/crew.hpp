#pragma once

#include <functional>
#include <list>

#include "investigator.hpp"
#include "misstep/execute/link.hpp"

namespace misstep {

// Keeps `jobs` sequences awake. One that sleeps on a timer gives its place to another, up to a bound on them
// all.
class Crew {
 public:
  // `job` runs one sequence, and says whether there may be more. It never throws.
  using Job = std::function<Task<bool>(const std::function<void(bool asleep)>& on_sleep)>;

  Crew(Loop& loop, const Config& config, const Link& link, Job job);

  // Starts as many sequences as there is room for.
  void fill();
  // No new sequences start from now on.
  void dismiss() { dismissed_ = true; }
  bool is_dismissed() const { return dismissed_; }
  // No new sequences start for a moment, since an investigation is about to.
  void hold();
  bool is_held() const { return room_ != Room::none; }
  Task<> make_room(Room room);
  // The investigations are over.
  void reclaim_room();
  Task<> until_idle();

  bool is_idle() const { return running_ == 0; }
  bool has_sleepers() const { return running_ > awake_; }
  bool is_out_of_work() const { return out_of_work_ && is_idle(); }
  void expect_more_work() { out_of_work_ = false; }
  // Whether sequences that are under way should end.
  bool must_clear_out() const { return room_ == Room::all; }

 private:
  bool has_room() const;
  bool would_only_queue() const;
  Task<> work();

  Loop& loop_;
  const Link& link_;
  Job job_;
  std::size_t jobs_;
  std::size_t most_running_;
  bool shares_little_;  // an investigation could never get a place or an entity beside the others
  std::list<Task<>> workers_;
  std::size_t running_ = 0;
  std::size_t awake_ = 0;
  Room room_ = Room::all;  // until it is first reclaimed
  Instant quiet_until_;
  bool is_filling_ = false;
  bool dismissed_ = false;
  bool out_of_work_ = false;
  Signal idle_;
};

}  // namespace misstep
