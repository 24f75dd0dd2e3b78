#include "misstep/campaign/replay.hpp"

#include <spdlog/spdlog.h>

#include "evidence.hpp"
#include "misstep/core/text.hpp"
#include "misstep/reproduce/script.hpp"
#include "replayer.hpp"

namespace misstep {
namespace {

Task<> replay_gauge(Executor& executor, const FindingFile& file, Replayed& replayed) {
  std::vector<Exchange> exchanges;
  const std::map<std::string, double> values = co_await executor.read_gauges(exchanges);
  if (!values.contains(file.event)) replayed.trouble = "the gauge could not be read";
  for (const GaugeLimit& limit : executor.config().limits) {
    if (limit.gauge != file.event || !replayed.trouble.empty() || values.at(limit.gauge) <= limit.most)
      continue;
    replayed.failure = finding_of(executor, limit, values.at(limit.gauge), exchanges);
  }
}

// Whether the target may have been restarted under the steps, as opposed to failing in the way that was
// saved.
bool may_be_a_restart(const Model& model, const Trace& trace, const FindingFile& file) {
  return trace.failure && trace.loss && trace.loss->suggests_restart() &&
         !(file.kind &&
           signature_named(model, *file.kind, file.state, file.event) == trace.failure->signature);
}

Task<Replayed> replay_file(Executor& executor, const FindingFile& file, std::optional<int> times, Stop& stop,
                           bool then_shrink) {
  const Instant began = executor.loop().now();
  Replayed replayed{.path = file.path};
  if (file.kind == FaultKind::over_limit) {
    co_await replay_gauge(executor, file, replayed);
    co_return replayed;
  }
  const Model& model = *executor.config().model;
  const Steps steps = steps_in(model, file.steps);
  if (steps.empty())
    throw InputError(file.steps.location, "there are no steps to run",
                     "list them, as in: steps: [pay, ship]");
  Replayer replayer(executor, stop);
  const int runs = times.value_or(times_to_replay(steps, file.reproduced, file.tries));
  Trace trace = co_await replayer.run_until_failure(steps, runs);
  if (may_be_a_restart(model, trace, file)) {
    trace = co_await replayer.run_until_failure(steps, runs);
    if (trial_of(trace).result == Trial::Result::passed)
      spdlog::warn("put down to a restart of the target: {} lost its entity once", printable(file.path));
  }
  if (trace.failure && then_shrink) {
    ShrinkOptions options;
    options.out_of_time = [&stop] { return stop.requested(); };
    Conviction conviction = co_await replayer.shrink(std::move(trace), std::move(options));
    attach_script(conviction.finding, executor.config(), conviction.trial.steps);
    replayed.failure = std::move(conviction.finding);
  } else if (trace.failure) {
    replayed.failure = finding_of(executor, trace);
    replayed.failure->reproduced = 1;
    replayed.failure->tries = replayer.runs_that_passed() + 1;
  } else if (trial_of(trace).result == Trial::Result::unjudged) {
    replayed.trouble = trace.trouble.empty() ? "it was stopped" : trace.trouble;
  }
  replayed.elapsed = executor.loop().now() - began;
  co_return replayed;
}

}  // namespace

Task<Replayed> replay_finding(Executor& executor, const FindingFile& file, std::optional<int> times,
                              Stop& stop) {
  return replay_file(executor, file, times, stop, false);
}

Task<Replayed> shrink_finding(Executor& executor, const FindingFile& file, std::optional<int> times,
                              Stop& stop) {
  return replay_file(executor, file, times, stop, true);
}

}  // namespace misstep
