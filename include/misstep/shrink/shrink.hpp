#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "misstep/core/task.hpp"
#include "misstep/model/cause.hpp"
#include "misstep/model/failure.hpp"
#include "misstep/model/visibility.hpp"

namespace misstep {

// One run of some steps on fresh entities.
struct Trial {
  enum class Result { passed, failed, unjudged };

  Result result = Result::unjudged;
  Steps steps;                  // as far as they were run: the last one failed
  std::vector<StateId> states;  // before each step, of its entity
  Signature signature;
  Duration elapsed{};  // in real time
};

using Replay = std::function<Task<Trial>(const Steps&)>;

struct ShrinkOptions {
  Visibility visibility;
  double clock_speed = 0;             // of the target's timers; 0 where they follow a test clock
  std::size_t width = 1;              // runs side by side
  std::size_t most_steps = 30'000;    // over all runs
  std::function<bool()> out_of_time;  // from then on, the best so far is only confirmed
  std::deque<Steps> passed;           // sequences known to pass, which rule explanations out for nothing
  std::vector<Signature> other_findings;
};

struct Shrunk {
  Steps steps;
  Signature signature;
  int reproduced = 0;
  int tries = 0;
  bool complete = false;  // within its budget and its time
  std::optional<Cause> cause;
  // The steps fail in another cell than the original did, and each cell may have a mistake of its own.
  bool leaves_original = false;
  bool has_seen_a_pass = false;  // of any candidate
};

// Looks for the shortest sequence that shows the same fault as `original`, and measures how often it does.
Task<Shrunk> shrink(const Model& model, Trial original, Replay replay, ShrinkOptions options);

// What a failure comes down to, as far as its steps alone tell. Nothing for a timer's.
std::optional<Cause> cause_of(const Model& model, const Trial& trial);

// The items that a run's steps took, or may have taken, with the kind of step that each was part of.
std::vector<Cause> items_touched(const Model& model, const Trial& trial);

}  // namespace misstep
