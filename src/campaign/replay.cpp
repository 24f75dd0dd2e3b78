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

Task<Trace> run_past_a_restart(Replayer& replayer, const Model& model, const FindingFile& file,
                               const Steps& steps, int runs) {
  Trace trace = co_await replayer.run_until_failure(steps, runs);
  if (!may_be_a_restart(model, trace, file)) co_return trace;
  trace = co_await replayer.run_until_failure(steps, runs);
  if (trial_of(trace).result == Trial::Result::passed)
    spdlog::warn("put down to a restart of the target: {} lost its entity once", printable(file.path));
  co_return trace;
}

// In a run, requests queue behind `rate`, and a timer's fault may need that time. A replay has no queue.
Steps at_their_first_pace(const Config& config, const Steps& steps, std::span<const Duration> gaps) {
  using namespace std::chrono_literals;
  if (config.model->timers.empty() || !config.clock.advance.empty() || gaps.size() != steps.size() + 1)
    return steps;
  Steps paced;
  const auto pause = [&](Duration gap) {
    if (gap > 5ms) paced.push_back(Step::wait(rounded_down(scaled(gap, config.clock.speed))));
  };
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const bool is_wait = steps[index].kind == Step::Kind::wait;
    pause(gaps[index] - (is_wait ? scaled(steps[index].delay, 1 / config.clock.speed) : 0s));
    paced.push_back(steps[index]);
  }
  pause(2 * gaps.back());
  return paced;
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
  Trace trace = co_await run_past_a_restart(replayer, model, file, steps, runs);
  if (const Steps paced = at_their_first_pace(executor.config(), steps, file.gaps);
      paced != steps && trial_of(trace).result == Trial::Result::passed) {
    Trace slower = co_await run_past_a_restart(replayer, model, file, paced, 2);
    if (slower.failure) trace = std::move(slower);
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
