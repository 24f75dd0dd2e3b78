#pragma once

#include <optional>

#include "misstep/execute/executor.hpp"
#include "misstep/report/finding_file.hpp"
#include "misstep/report/result.hpp"
#include "misstep/shrink/shrink.hpp"

namespace misstep {

// The trace as the shrinker sees it.
Trial trial_of(const Trace& trace);

// Throws InputError.
Steps steps_in(const Model& model, const YamlNode& steps);

// Nothing where the model has no such cell.
std::optional<Signature> signature_named(const Model& model, FaultKind kind, const std::string& state,
                                         const std::string& trigger);

// A failure, shrunk, with the evidence of its own steps.
struct Conviction {
  Finding finding;
  Trial trial;
  std::optional<Cause> cause;
  // As in Shrunk.
  bool leaves_original = false;
  bool has_seen_a_pass = false;
};

// Runs given steps again, to confirm and to shrink what a sequence found.
class Replayer {
 public:
  Replayer(Executor& executor, Stop& stop) : executor_(executor), stop_(stop) {}

  // The first run that fails, of at most `times`; else the last that passed; else the last of all.
  Task<Trace> run_until_failure(const Steps& steps, int times);
  int runs_that_passed() const { return runs_that_passed_; }  // in the last of those

  // Weather becomes a failure only when the same steps bring it about again and again. Gives the trace of
  // that.
  Task<std::optional<Trace>> confirm(const Trace& suspected);

  Task<Conviction> shrink(Trace failed, ShrinkOptions options);
  // Whether these steps fail twice more, at different times, and while no other sequence loses its entity.
  // Nothing where the run is stopped before that is known.
  Task<std::optional<bool>> comes_back(const Conviction& conviction);

  // How many runs may go side by side.
  std::size_t width() const;

 private:
  enum class Manner {
    plain,
    patient,   // it waits for a target that is down
    reversed,  // a race's calls are let go from the last to the first
  };

  Task<Trace> run(const Steps& steps, Manner manner = Manner::plain);
  Task<> knock(const Step& unanswered);
  Task<> run_into(const Steps& steps, Manner manner, Trace& trace);
  Task<std::vector<Trace>> run_side_by_side(const Steps& steps, std::size_t count,
                                            Manner manner = Manner::plain);
  Task<Trial> run_for_shrinker(const Steps& steps, const Trace& original, std::vector<Trace>& failures);

  Executor& executor_;
  Stop& stop_;
  int runs_that_passed_ = 0;
  std::size_t knocks_ = 0;
};

// How often to try a saved finding before it counts as mended.
int times_to_replay(const Steps& steps, int reproduced, int tries);

}  // namespace misstep
