#include "investigator.hpp"

#include <algorithm>
#include <bit>

#include <spdlog/spdlog.h>

#include "evidence.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {

Investigator::Investigator(Executor& executor, Casebook& casebook, Hooks hooks)
    : executor_(executor),
      casebook_(casebook),
      hooks_(std::move(hooks)),
      stop_(executor.loop()),
      replayer_(executor, stop_) {}

void Investigator::add_known(const FindingFile& file) {
  const Model& model = *executor_.config().model;
  if (file.kind == FaultKind::over_limit) return;
  const std::optional<Signature> signature =
      file.kind ? signature_named(model, *file.kind, file.state, file.event) : std::nullopt;
  Trial trial{.signature = signature.value_or(
                  Signature{FaultKind::over_limit})};  // a hand-written file gets its own on replay
  try {
    trial.steps = steps_in(model, file.steps);
  } catch (const InputError&) {
    return hooks_.note(fmt::format("The known finding {} does not suit this model.", file.path));
  }
  Case* earlier = signature ? casebook_.match(trial) : nullptr;
  Case& known = earlier != nullptr ? *earlier : casebook_.open(std::move(trial));
  known.known = known.closed = true;
  if (known.finding) known.finding->known = true;
  if (earlier == nullptr)
    rechecks_.push_back({&known, times_to_replay(known.trial.steps, file.reproduced, file.tries), file.path});
}

void Investigator::add_resumed(Finding finding) {
  const Model& model = *executor_.config().model;
  Trial trial{.steps = steps_in(model, parse_yaml(make_source(finding.id, to_yaml(finding.steps)))),
              .signature = signature_named(model, finding.kind, finding.state, finding.event)
                               .value_or(Signature{FaultKind::over_limit})};
  Case& resumed = casebook_.open(std::move(trial));
  resumed.known = finding.known;
  resumed.closed = finding.shrunk || finding.known;
  resumed.saved = true;
  resumed.finding = std::move(finding);
  if (resumed.closed) return settle_cause(resumed, cause_of(model, resumed.trial));
  rechecks_.push_back({&resumed, times_to_replay(resumed.trial.steps, 0, 1), {}});
}

void Investigator::take(Trace trace) {
  if (trace.failure) return take_failure(std::move(trace));
  if (trace.suspicion) return take_suspicion(std::move(trace));
  if (trace.ending == Trace::Ending::passed) remember_passed(trace);
}

void Investigator::remember_passed(Trace& trace) {
  constexpr std::size_t most_steps = 8000;
  Steps& steps = passed_.emplace_back();
  steps.reserve(std::min(most_steps, trace.records.size()));
  for (StepRecord& record : trace.records | std::views::take(most_steps)) {
    if (record.step.kind != Step::Kind::call) break;
    steps.push_back(std::move(record.step));
  }
  passed_steps_ += steps.size() + 1;
  for (; passed_steps_ > most_steps; passed_.pop_front()) passed_steps_ -= passed_.front().size() + 1;
}

void Investigator::take_failure(Trace trace) {
  Trial trial = trial_of(trace);
  note_sighting(trace);
  Case* earlier = casebook_.match(trial);
  if (earlier != nullptr && earlier->finding) return casebook_.count_again(*earlier);
  Case& subject = earlier != nullptr ? *earlier : casebook_.open(trial);
  subject.trial = std::move(trial);
  casebook_.file(subject, finding_of(executor_, trace));
  hooks_.on_opened(subject);
  if (!subject.known) failures_.emplace_back(&subject, std::move(trace));
}

// In lasting bad weather every cell loses replies, so a cell that has been cleared is looked into ever more
// rarely.
void Investigator::take_suspicion(Trace trace) {
  constexpr std::size_t most_waiting = 32;
  const Suspicion& suspicion = *trace.suspicion;
  const Signature& signature = suspicion.failure.signature;
  const std::uint64_t times = ++times_suspected_[key_of(signature)];
  Trial trial = trial_of(trace);
  trial.steps.resize(suspicion.steps);
  trial.signature = signature;
  if (Case* earlier = casebook_.match(trial);
      earlier != nullptr && earlier->finding && earlier->trial.signature.kind == signature.kind) {
    return casebook_.count_again(*earlier);
  }
  if (suspicion.target_died)
    spdlog::debug("in flight as the target went down: {}",
                  to_yaml_line(steps_value(*executor_.config().model, trial.steps)));
  if ((std::has_single_bit(times) || suspicion.target_died) && suspicions_.size() < most_waiting) {
    for (StepRecord& record : trace.records) record.exchanges = {};
    suspicions_.push_back(std::move(trace));
  }
}

Task<> Investigator::work() {
  const auto take_first = [](auto& queue) {
    auto first = std::move(queue.front());
    queue.pop_front();
    return first;
  };
  while (has_work()) {
    if (!rechecks_.empty()) {
      Recheck job = take_first(rechecks_);
      co_await recheck(std::move(job));
    } else if (!failures_.empty()) {
      auto [subject, trace] = take_first(failures_);
      co_await shrink(*subject, std::move(trace));
    } else {
      Trace trace = take_first(suspicions_);
      if (!hooks_.out_of_time()) co_await examine_suspicion(std::move(trace));
    }
  }
  for (auto& [subject, trace] : std::exchange(failures_, {})) {
    if (!merge_into_earlier(*subject, nullptr) && is_restart_unless_it_comes_back(trace))
      put_down_to_restart(*subject, *trace.loss);
  }
}

Task<> Investigator::examine_suspicion(Trace trace) {
  const Trial suspected{.steps = trace.steps(trace.suspicion->steps),
                        .signature = trace.suspicion->failure.signature};
  if (const Case* earlier = casebook_.match(suspected);
      earlier != nullptr && earlier->finding && earlier->trial.signature.kind == suspected.signature.kind)
    co_return;
  co_await hooks_.make_room(trace.suspicion->target_died ? Room::all : Room::none);
  if (std::optional<Trace> confirmed = co_await replayer_.confirm(trace)) take_failure(std::move(*confirmed));
}

// A known finding, to see whether it is still there; or one that an earlier run had no time to shrink.
Task<> Investigator::recheck(Recheck job) {
  Case& subject = *job.subject;
  const Steps steps = subject.trial.steps;
  co_await hooks_.make_room(subject.trial.signature.kind == FaultKind::no_reply ? Room::all : Room::quiet);
  Trace trace = co_await replayer_.run_until_failure(steps, job.times);
  if (!subject.known) {
    if (!trace.failure) co_return;
    if (trace.loss && !trace.loss->ids_are_reused && trace.loss->others_lost == 0 &&
        trace.failure->signature == subject.trial.signature)
      trace.loss.reset();  // it has come back
    failures_.emplace_back(&subject, std::move(trace));
    co_return;
  }
  if (trace.failure && subject.trial.signature.kind == FaultKind::over_limit)
    subject.trial.signature = trace.failure->signature;
  if (trace.failure) {
    if (trace.failure->signature == subject.trial.signature)
      settle_cause(subject, cause_of(*executor_.config().model, trial_of(trace)));
    take_failure(std::move(trace));
  } else if (!subject.finding && trial_of(trace).result == Trial::Result::passed) {
    hooks_.note(fmt::format("The known finding {} no longer reproduces.", job.name));
  }
}

Task<> Investigator::shrink(Case& subject, Trace trace) {
  if (subject.known || merge_into_earlier(subject, nullptr)) co_return;
  co_await hooks_.make_room(trace.suspicion && trace.suspicion->target_died ? Room::all : Room::quiet);
  spdlog::info("shrinking {}, seen at step {}", subject.finding->id, trace.records.size());
  ShrinkOptions options;
  options.out_of_time = hooks_.out_of_time;
  options.passed = passed_;
  for (const Case& other : casebook_.cases()) {
    if (other.closed) options.other_findings.push_back(other.trial.signature);
  }
  // Shrinking a timer's fault may outlast the run, so the first thing to learn is whether it is one.
  bool has_passed = false;
  if (suggests_restart(trace) && trace.loss->may_be_a_timer &&
      times_seen_alone(trace.failure->signature) < 2) {
    const Steps steps = trace.steps();
    const Trace again = co_await replayer_.run_until_failure(steps, 1);
    has_passed = again.ending == Trace::Ending::passed;
    if (again.failure) note_sighting(again);
  }
  Conviction conviction = co_await replayer_.shrink(trace, std::move(options));
  if (suggests_restart(trace) && !is_too_regular_for_restarts(trace)) {
    const std::optional<bool> comes_back = co_await replayer_.comes_back(conviction);
    if (!comes_back.value_or(may_be_steady(trace, conviction, has_passed)))
      co_return put_down_to_restart(subject, *trace.loss);
  }
  if (!is_plain(conviction.trial.steps)) subject.special_aliases.push_back(subject.trial.signature);
  subject.trial = conviction.trial;
  if (merge_into_earlier(subject, &conviction)) co_return;
  subject.closed = true;
  casebook_.file(subject, std::move(conviction.finding));
  settle_cause(subject, std::move(conviction.cause));
  hooks_.on_closed(subject);
  if (conviction.leaves_original) take_failure(std::move(trace));
}

void Investigator::note_sighting(const Trace& trace) {
  constexpr std::size_t most_kept = 8;
  Sightings& seen = sightings_[key_of(trace.failure->signature)];
  if (!trace.loss || trace.loss->from <= seen.until) return;
  ++seen.apart;
  seen.until = trace.loss->until;
  if (seen.unexcused.size() == most_kept) seen.unexcused.pop_front();
  seen.unexcused.push_back(trace.loss);
}

// Each time would take a restart of its own, which no other sequence met with.
std::ptrdiff_t Investigator::times_seen_alone(const Signature& signature) const {
  const auto seen = sightings_.find(key_of(signature));
  if (seen == sightings_.end()) return 0;
  return std::ranges::count_if(seen->second.unexcused, [](const auto& loss) {
    return loss->others_lost == 0 && !loss->is_widespread && !loss->ids_are_reused;
  });
}

// For a failure whose replays were cut short.
bool Investigator::may_be_steady(const Trace& trace, const Conviction& conviction, bool has_passed) const {
  if (times_seen_alone(trace.failure->signature) > 1) return true;
  if (!trace.loss->may_be_a_timer) has_passed = conviction.has_seen_a_pass;
  if (conviction.finding.reproduced == 0 && conviction.finding.tries > 0) return false;
  return !has_passed && !is_restart_unless_it_comes_back(trace);
}

bool Investigator::has_only_ever_failed(const Signature& signature) const {
  constexpr int telling_times = 3;
  const auto seen = sightings_.find(key_of(signature));
  return seen != sightings_.end() && seen->second.apart >= telling_times && signature.event &&
         !hooks_.has_worked(signature.state, *signature.event);
}

// A target that has been restarted once will be again, perhaps in the midst of a race.
bool Investigator::suggests_restart(const Trace& trace) const {
  if (!trace.loss) return false;
  if (has_only_ever_failed(trace.failure->signature)) return trace.loss->ids_are_reused;
  return trace.loss->suggests_restart() ||
         (!excused_.empty() && trace.loss->is_shown && !trace.loss->has_survivor);
}

// For a failure that there is no time to replay.
bool Investigator::is_restart_unless_it_comes_back(const Trace& trace) const {
  return suggests_restart(trace) && times_seen_alone(trace.failure->signature) < 2 &&
         (trace.loss->strongly_suggests_restart() || !excused_.empty());
}

// Restarts strike wherever a sequence happens to be, and a rare fault always in one cell.
bool Investigator::is_too_regular_for_restarts(const Trace& trace) const {
  constexpr std::ptrdiff_t telling_times = 4;
  return !trace.loss->strongly_suggests_restart() && std::ssize(excused_) >= telling_times &&
         std::ranges::count(excused_, trace.failure->signature) == std::ssize(excused_);
}

void Investigator::put_down_to_restart(Case& subject, const Loss& loss) {
  constexpr std::size_t most_remembered = 16;
  if (excused_.size() == most_remembered) excused_.pop_front();
  excused_.push_back(subject.trial.signature);
  sightings_[key_of(subject.trial.signature)].unexcused.clear();
  const Finding& finding = *subject.finding;
  const bool shares_ids = loss.ids_are_reused;
  spdlog::warn("put down to {}: {}, seen at {} after {}; expected {}, but got {}",
               shares_ids ? "an id that two sequences held" : "a restart of the target", finding.id,
               finding.first_seen, shortened(to_yaml_line(finding.steps), 600), finding.expected,
               finding.actual);
  hooks_.note(shares_ids
                  ? "The target gave a new entity an id that a sequence still held, so sequences disturbed "
                    "one another, and failures that did not come back are only in run.log. If it reuses the "
                    "ids of deleted entities, set `jobs: 1`. If not, that is a fault in `create`."
                  : "The target seems to have been restarted: it lost entities, and no replay showed that "
                    "the steps were to blame. run.log has the times and the steps. If it shows a "
                    "401 or a 403, see `login` and `busy`.");
  casebook_.drop(subject);
}

// Such a case gains the conviction's cell as another place where it shows.
Case* Investigator::same_cause_elsewhere(const Conviction& conviction) {
  Case* earlier = casebook_.match_events(conviction);
  if (earlier != nullptr) {
    hooks_.avoid(*conviction.cause);
  } else if (earlier = casebook_.match_lead_up(conviction); earlier != nullptr) {
    // What spoils the entity is the end of the lead-up, whatever comes next.
    const std::vector<ItemId>& lead_up = earlier->cause->lead_up;
    hooks_.avoid({Step::Kind::call, lead_up.back(), {lead_up.begin(), lead_up.end() - 1}});
  }
  if (earlier != nullptr) earlier->aliases.push_back(conviction.trial.signature);
  return earlier;
}

bool Investigator::merge_into_earlier(Case& subject, const Conviction* conviction) {
  Case* earlier = casebook_.match(subject.trial, true);
  if (earlier == nullptr && conviction != nullptr) earlier = same_cause_elsewhere(*conviction);
  if (earlier == nullptr) return false;
  Finding finding = *subject.finding;
  casebook_.drop(subject);
  if (earlier->finding) {
    casebook_.count_again(*earlier, finding.seen);
  } else {
    casebook_.file(*earlier, std::move(finding));
  }
  return true;
}

void Investigator::settle_cause(Case& subject, std::optional<Cause> cause) {
  subject.cause = std::move(cause);
  // A step that mostly works is worth going through, for the sake of what lies behind it.
  const bool mostly_works = subject.finding && 2 * subject.finding->reproduced < subject.finding->tries;
  if (subject.cause && (!mostly_works || subject.cause->kind != Step::Kind::call))
    hooks_.avoid(*subject.cause);
}

}  // namespace misstep
