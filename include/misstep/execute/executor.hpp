#pragma once

#include <functional>
#include <map>
#include <memory>

#include "misstep/config/secrets.hpp"
#include "misstep/execute/link.hpp"
#include "misstep/execute/trace.hpp"
#include "misstep/model/step_source.hpp"

namespace misstep {

struct Drivers {
  Driver* target = nullptr;
  Driver* commands = nullptr;  // needed only where a request has a `command`
};

// All that one sequence made on the target, and so all that cleaning up after it needs.
struct Belongings {
  Identity sequence;
  std::vector<Identity> entities;
};

// Is told what exists on the target, so that it can be cleaned up even after a crash.
class Ledger {
 public:
  virtual ~Ledger() = default;

  // Before the first event, and again whenever something is kept.
  virtual void record(const Belongings& belongings) = 0;
  // Cleaning up is over, and it worked or it did not.
  virtual void release(const Belongings& belongings, bool cleaned) = 0;
};

struct SequenceOptions {
  Stop* stop = nullptr;  // ends the sequence at its present step; it is still cleaned up
  bool judge = true;     // false: only record what the system does
  bool end_at_lost_reply = false;
  bool is_replay = false;
  bool reverses_races = false;                // those without a delay
  std::function<void(bool asleep)> on_sleep;  // around each wait in real time
  std::function<void(const Trace&)> on_step;  // after each step that the sequence goes on from
};

struct Surroundings;

// Runs sequences against one target, any number at a time. This is the only code that waits.
class Executor {
 public:
  Executor(Loop& loop, const Config& config, Drivers drivers);
  ~Executor();

  // Makes fresh entities, takes the source's steps until the first divergence, and cleans up. Throws
  // InputError, after cleaning up, where a reply shows a mistake in the config. `source` outlives the task.
  Task<Trace> run(StepSource& source, SequenceOptions options = {});

  // For what an earlier run, or a failed attempt, left behind. Says whether it is gone.
  Task<bool> clean_up(Belongings belongings);
  // Nothing where there was no usable reply.
  Task<std::map<std::string, double>> read_gauges(std::vector<Exchange>& evidence);

  // Ends all patience: from now on, what cannot be cleaned up at once is left.
  void give_up();
  void set_ledger(Ledger* ledger);

  Loop& loop() const;
  const Config& config() const;
  const Link& link() const;
  const Secrets& secrets() const;
  std::uint64_t lost_replies() const;
  // How often `cleanup` was told that nothing is there; 0 unless it was even told that of a fresh entity.
  std::uint64_t cleanups_in_vain() const;
  // Those that have lacked a value to send, each with the first reason.
  const std::map<EventId, std::string>& unsendable_events() const;

 private:
  std::unique_ptr<Surroundings> surroundings_;
};

}  // namespace misstep
