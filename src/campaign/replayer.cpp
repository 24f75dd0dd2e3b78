#include "replayer.hpp"

#include <algorithm>

#include "evidence.hpp"
#include "misstep/campaign/abilities.hpp"
#include "misstep/model/state_space.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

bool is_suspected_of(const Trace& trace, const Suspicion& like) {
  return !trace.failure && trace.suspicion && trace.suspicion->target_died == like.target_died &&
         trace.suspicion->failure.signature.kind == like.failure.signature.kind;
}

// The suspicion stays with the trace, to tell that its failure is of that sort.
Trace convicted(Trace trace) {
  trace.records.resize(trace.suspicion->steps);
  trace.failure = trace.suspicion->failure;
  trace.ending = Trace::Ending::failed;
  return trace;
}

bool has_passed(const Trace& trace) {
  return (trace.ending == Trace::Ending::passed || trace.ending == Trace::Ending::unclear) &&
         !trace.suspicion;
}

bool has_lost_a_request(const Trace& trace) {
  return !trace.records.empty() &&
         std::ranges::any_of(trace.records.front().exchanges, [](const Exchange& exchange) {
           return exchange.request.command.empty() && exchange.told == Told::unknown &&
                  exchange.reply.fate != Fate::broken_off;
         });
}

}  // namespace

Trial trial_of(const Trace& trace) {
  Trial trial{trace.failure       ? Trial::Result::failed
              : has_passed(trace) ? Trial::Result::passed
                                  : Trial::Result::unjudged,
              trace.steps(),
              {},
              {}};
  for (const StepRecord& record : trace.records) trial.states.push_back(record.from.front());
  if (!trace.records.empty()) trial.elapsed = trace.records.back().ended - trace.began;
  if (trace.failure) trial.signature = trace.failure->signature;
  return trial;
}

Steps steps_in(const Model& model, const YamlNode& steps) {
  Diagnostics diagnostics;
  Steps read = read_steps(model, steps, diagnostics);
  diagnostics.throw_if_errors();
  return read;
}

std::optional<Signature> signature_named(const Model& model, FaultKind kind, const std::string& state,
                                         const std::string& trigger) {
  const auto found = std::ranges::find(model.states, state, &State::name);
  if (found == model.states.end()) return std::nullopt;
  Signature signature{kind, static_cast<StateId>(found - model.states.begin())};
  for (const StateTimer& timer : found->timers) {
    if (model.timers[timer.timer].name == trigger) signature.timer = timer.timer;
  }
  if (!signature.timer) signature.event = find_event(model, trigger);
  return trigger_name(model, signature) == trigger ? std::optional(signature) : std::nullopt;
}

int times_to_replay(const Steps& steps, int reproduced, int tries) {
  // A race that was always won in one run may be won less often under another load.
  if (reproduced == tries) return depends_on_timing(steps) ? 50 : 8;
  return reproduced == 0 ? 100 : std::clamp(8 * tries / reproduced, 50, 300);
}

std::size_t Replayer::width() const {
  return std::min<std::size_t>(executor_.config().jobs, 16);
}

Task<Trace> Replayer::run(const Steps& steps, Manner manner) {
  const SequenceOptions options{.stop = &stop_,
                                .end_at_lost_reply = true,
                                .is_replay = true,
                                .reverses_races = manner == Manner::reversed};
  while (true) {
    FixedSteps source(steps);
    const std::uint64_t answers_before = executor_.link().answers();
    Trace trace = co_await executor_.run(source, options);
    if (executor_.link().answers() == answers_before && has_lost_a_request(trace))
      co_await knock(steps.front());
    if (!executor_.link().is_down() || trace.suspicion || trace.failure) co_return trace;
    const bool slept = co_await stop_.sleep_until(executor_.loop().now() + 250ms);
    if (!slept || manner != Manner::patient) co_return trace;
  }
}

// With no `create` and no other sequence, replays of a step that loses its reply would look like an outage.
Task<> Replayer::knock(const Step& unanswered) {
  const Config& config = executor_.config();
  StateSpace space(*config.model);
  Steps others;
  for (const Edge& edge : space.edges(space.starts().front())) {
    const auto is_alike = [&](const Call& call) { return call.event == edge.call.event; };
    if (!edge.timer && config.events[edge.call.event].weight > 0 &&
        std::ranges::none_of(unanswered.calls, is_alike))
      others.push_back(Step::of(edge.call));
  }
  if (others.empty()) co_return;
  const Steps one{others[knocks_++ % others.size()]};
  FixedSteps source(one);
  const SequenceOptions unjudged{.stop = &stop_, .judge = false, .end_at_lost_reply = true};
  co_await executor_.run(source, unjudged);
}

Task<> Replayer::run_into(const Steps& steps, Manner manner, Trace& trace) {
  trace = co_await run(steps, manner);
}

Task<std::vector<Trace>> Replayer::run_side_by_side(const Steps& steps, std::size_t count, Manner manner) {
  std::vector<Trace> traces(count);
  std::vector<Task<>> runs;
  runs.reserve(count);
  for (Trace& trace : traces) runs.push_back(run_into(steps, manner, trace));
  co_await when_all(std::move(runs));
  co_return traces;
}

Task<Trace> Replayer::run_until_failure(const Steps& steps, int times) {
  constexpr int most_unjudged_rounds = 8;
  const bool restarts = std::ranges::count(steps, Interrupt::restart, &Step::interrupt) > 0;
  std::optional<Trace> last;
  // The first run goes alone, since most findings need no second.
  int& judged = runs_that_passed_ = 0;
  // Which of two calls that leave together is served first depends on the load, so both orders get a turn.
  Manner manner = Manner::plain;
  for (int unjudged = 0; judged < times && unjudged < most_unjudged_rounds && !stop_.requested();) {
    const std::size_t count = judged == 0 || restarts ? 1 : std::min<std::size_t>(width(), times - judged);
    const int before = judged;
    std::vector<Trace> traces = co_await run_side_by_side(steps, count, manner);
    manner = manner == Manner::plain ? Manner::reversed : Manner::plain;
    for (Trace& trace : traces) {
      if (trace.failure) co_return std::move(trace);
      if (trace.suspicion) {
        if (std::optional<Trace> confirmed = co_await confirm(trace)) co_return std::move(*confirmed);
      }
      if (has_passed(trace)) ++judged;
      if (has_passed(trace) || judged == 0) last = std::move(trace);
    }
    if (judged == before) ++unjudged;
  }
  co_return std::move(last).value_or(Trace{.ending = Trace::Ending::stopped});
}

Task<std::optional<Trace>> Replayer::confirm(const Trace& suspected) {
  const Suspicion& suspicion = *suspected.suspicion;
  const Steps steps = suspected.steps(suspicion.steps);
  const bool is_stuck = suspicion.failure.signature.kind == FaultKind::stuck;
  const std::size_t needed = suspicion.target_died || is_stuck ? 2 : 5;
  // A lock that an interrupt leaves behind is left only when the timing is right.
  int misses_allowed = is_stuck && !is_plain(steps) ? 3 : 0;
  std::optional<Trace> latest;
  // In rounds, one after another, so that a single gust of weather cannot account for them all.
  for (std::size_t repeated = 0; repeated < needed;) {
    if (suspicion.target_died) {  // out of step with a target that is restarted by the clock
      co_await stop_.sleep_until(executor_.loop().now() + 370ms * static_cast<int>(repeated));
    }
    const std::size_t count =
        repeated == 0 || suspicion.target_died ? 1 : std::min({std::size_t{2}, width(), needed - repeated});
    std::vector<Trace> traces = co_await run_side_by_side(steps, count, Manner::patient);
    for (Trace& trace : traces) {
      if (trace.failure) co_return std::move(trace);
      if (is_suspected_of(trace, suspicion) && trace.suspicion->steps == steps.size()) {
        ++repeated;
        latest = std::move(trace);
      } else if (misses_allowed-- <= 0) {
        co_return std::nullopt;
      }
    }
  }
  co_return convicted(std::move(*latest));
}

Task<Trial> Replayer::run_for_shrinker(const Steps& steps, const Trace& original,
                                       std::vector<Trace>& failures) {
  Trace trace = co_await run(steps, Manner::patient);
  if (original.suspicion && is_suspected_of(trace, *original.suspicion)) trace = convicted(std::move(trace));
  Trial trial = trial_of(trace);
  // Only the latest evidence for each sequence is kept.
  std::erase_if(failures,
                [&](const Trace& earlier) { return trace.failure && earlier.steps() == trial.steps; });
  if (trace.failure) failures.push_back(std::move(trace));
  co_return trial;
}

Task<Conviction> Replayer::shrink(Trace failed, ShrinkOptions options) {
  const Model& model = *executor_.config().model;
  if (failed.suspicion && failed.suspicion->failure.signature != failed.failure->signature)
    failed.suspicion.reset();
  const Trial original = trial_of(failed);
  const bool disrupts = (failed.suspicion && failed.suspicion->target_died) ||
                        std::ranges::count(original.steps, Interrupt::restart, &Step::interrupt) > 0;
  options.visibility = abilities_of(executor_.config()).visibility;
  options.clock_speed = executor_.config().clock.advance.empty() ? executor_.config().clock.speed : 0;
  options.width = disrupts ? 1 : width();

  std::vector<Trace> failures;
  const Replay replay = [&](const Steps& steps) { return run_for_shrinker(steps, failed, failures); };
  const Shrunk shrunk = co_await misstep::shrink(model, original, replay, std::move(options));
  const auto shown =
      std::ranges::find_if(failures, [&](const Trace& trace) { return trace.steps() == shrunk.steps; });
  // A shorter sequence that lost its reply only now and then met with weather.
  const bool fell_for_weather =
      shrunk.signature.kind == FaultKind::no_reply && shrunk.reproduced < shrunk.tries;
  const Trace& trace = shown == failures.end() || fell_for_weather ? failed : *shown;

  Conviction conviction{finding_of(executor_, trace), trial_of(trace), shrunk.cause, shrunk.leaves_original,
                        shrunk.has_seen_a_pass};
  conviction.finding.shrunk = shrunk.complete;
  conviction.finding.original_length = original.steps.size();
  conviction.finding.reproduced = fell_for_weather ? 2 : shrunk.reproduced;
  conviction.finding.tries = fell_for_weather ? 2 : shrunk.tries;
  co_return conviction;
}

// One at a time, since a further restart would fail all runs that go side by side.
Task<std::optional<bool>> Replayer::comes_back(const Conviction& conviction) {
  constexpr int most_runs = 32;
  constexpr int telling_passes = 3;
  const Finding& finding = conviction.finding;
  if (finding.reproduced == 0)
    co_return finding.tries > 0 && !stop_.requested() ? std::optional(false) : std::nullopt;
  // The shrinker's runs count where they went one at a time too, and all failed.
  const bool was_steady = finding.shrunk && finding.reproduced == finding.tries && width() == 1;
  const bool was_shortened = conviction.trial.steps.size() < finding.original_length;
  const int needed = was_steady ? (was_shortened ? 0 : 1) : 2;
  std::vector<std::shared_ptr<const Loss>> losses;
  // Witnesses may speak up later, so all are counted afresh.
  const auto is_alone = [](const auto& loss) { return loss->others_lost == 0; };
  for (int runs = 0; std::ranges::count_if(losses, is_alone) < needed; ++runs) {
    if (runs == most_runs) co_return false;
    if (stop_.requested())
      co_return runs > telling_passes&& losses.empty() ? std::optional(false) : std::nullopt;
    const Trace trace = co_await run(conviction.trial.steps, Manner::patient);
    if (trace.failure && trace.failure->signature == conviction.trial.signature) losses.push_back(trace.loss);
  }
  co_return true;
}

}  // namespace misstep
