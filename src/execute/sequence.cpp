#include "sequence.hpp"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "cleanup.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

std::vector<StateId> states_of(const Situation& situation, const Step& step) {
  const EntityId entity = step.calls.empty() ? EntityId{} : step.calls.front().entity;
  std::vector<StateId> states;
  for (const Configuration* configuration : situation.configurations) {
    if (std::ranges::count(states, configuration->states[entity]) == 0)
      states.push_back(configuration->states[entity]);
  }
  return states;
}

}  // namespace

Sequence::Sequence(Surroundings& surroundings, StepSource& source, SequenceOptions options)
    : shared_(surroundings),
      config_(surroundings.config),
      model_(surroundings.model),
      source_(source),
      options_(std::move(options)),
      conversation_(surroundings),
      disruptions_(surroundings.link.disruptions()),
      restarts_(surroundings.link.restarts()) {
  if (options_.stop == nullptr) options_.stop = &surroundings.patience;
}

Task<Trace> Sequence::run() {
  trace_.began = shared_.loop.now();
  std::exception_ptr mistake;
  try {
    co_await prepare();
    if (!is_over()) co_await take_steps();
  } catch (...) {
    mistake = std::current_exception();
  }
  co_await finish();
  if (mistake) std::rethrow_exception(mistake);
  co_return std::move(trace_);
}

Task<> Sequence::prepare() {
  if (!config_.login.empty() && shared_.login.generation == 0) {
    const std::string problem = co_await Conversation::log_in(shared_, 0, *options_.stop);
    if (!problem.empty()) co_return end(Ending::inconclusive, problem);
  }
  std::vector<std::string> pooled(model_.entities);
  if (!config_.pool.empty()) pooled = co_await shared_.pool.borrow(model_.entities, *options_.stop);
  if (pooled.empty()) co_return end(Ending::stopped);

  // The first entity shares the sequence's names, so that `setup` and `create` can speak of one thing.
  belongings_.sequence = shared_.fresh_identity();
  belongings_.sequence.pooled = pooled.front();
  for (std::string& name : pooled) {
    Identity& entity = belongings_.entities.emplace_back(
        belongings_.entities.empty() ? belongings_.sequence : shared_.fresh_identity());
    entity.pooled = std::move(name);
  }
  disruptions_ = shared_.link.disruptions();
  const Instant began = shared_.loop.now();
  if (!config_.setup.empty()) co_await make(config_.setup, Role::setup, belongings_.sequence);
  for (Identity& entity : belongings_.entities) {
    if (!is_over()) co_await make(config_.create, Role::create, entity);
    if (!is_over()) hold_id_of(entity);
  }
  created_ = changed_at_ = shared_.loop.now();
  observed_at_ = began;
  const Timing timing{config_.clock.speed, config_.clock.slack, config_.settle,
                      !config_.clock.advance.empty()};
  oracle_.emplace(model_, timing, began, created_);
  hindsight_.emplace(model_, timing, began, created_);
}

Task<> Sequence::make(const Requests& requests, Role role, Identity& identity) {
  const Errand errand{.role = role,
                      .context = {.config = &config_,
                                  .login = &shared_.login.kept,
                                  .sequence = &belongings_.sequence,
                                  .entity = role == Role::create ? &identity : nullptr,
                                  .nonce = shared_.fresh_nonce()},
                      .keeps = &identity.kept,
                      .stop = options_.stop,
                      .evidence = &trace_.preparation,
                      .belongings = &belongings_};
  const Answer answer = co_await conversation_.ask(requests, errand);
  if (answer.is(Told::accepted)) {
    shared_.things_that_worked.insert(&requests);
    shared_.record(belongings_);
    co_return;
  }
  left_call_in_air_ = left_call_in_air_ || answer.told == Told::unknown;
  if (answer.snag == Answer::Snag::stopped) co_return end(Ending::stopped);
  if ((answer.is(Told::refused) || answer.is(Told::unmatched)) &&
      !shared_.things_that_worked.contains(&requests)) {
    throw never_accepted(shared_, answer, trace_.preparation.back());
  }
  end(Ending::inconclusive, !answer.problem.empty()
                                ? answer.problem
                                : fmt::format("'{}' got status {}, which counts as {}", to_text(role),
                                              answer.status, to_text(answer.told)));
}

// An id that is only unique within a `setup`, a connection or a pool may well be in use twice.
void Sequence::hold_id_of(const Identity& entity) {
  if (!config_.setup.empty() || config_.connection_scope || !config_.pool.empty()) return;
  std::string id;
  for (const KeptId name : shared_.renewals.ids()) id += to_text(entity.kept[name]) + '\n';
  if (id.empty()) return;
  if (shared_.ids_in_use.contains(id)) shared_.losses.note_reused_id();
  ids_held_.push_back(shared_.ids_in_use.insert(std::move(id)));
}

Task<> Sequence::take_steps() {
  constexpr int most_declined_in_a_row = 64;
  Situation situation;
  std::vector<Call> calls;
  oracle_->describe(shared_.loop.now(), situation);
  for (int declined = 0; !is_over() && declined < most_declined_in_a_row;) {
    if (options_.stop->requested()) co_return end(Ending::stopped);
    if (shared_.link.disruptions() != disruptions_)
      co_return end(Ending::inconclusive, "the target was down meanwhile");
    std::optional<Step> step = source_.next(situation);
    if (!step) break;
    if (is_worth_waiting_out_lag(step->calls)) {
      co_await wait_out_lag();
      if (is_over()) co_return;
      oracle_->describe(shared_.loop.now(), situation);
    }
    believed_ = *situation.configurations.front();
    calls.clear();
    for (const Call& call : step->calls) calls.push_back(with_computed_arguments(model_, believed_, call));

    bool sent = may_send(calls);
    open_record(std::move(*step), situation);
    if (sent) trace_.last_reading = {};
    const Step::Kind kind = record().step.kind;
    try {
      if (sent && kind == Step::Kind::call) co_await send_call(calls.front());
      if (sent && kind == Step::Kind::race) co_await send_race(calls);
      if (sent && kind == Step::Kind::interrupt) co_await send_interrupted(calls.front());
      if (sent && kind == Step::Kind::wait) co_await wait(record().step.delay);
    } catch (const Unsendable& error) {
      if (calls.empty()) throw;
      if (shared_.unsendable_events.try_emplace(calls.front().event, error.diagnostics().front().message)
              .second)
        spdlog::warn("not sent: {}", error.what());
      if (!record().exchanges.empty())
        co_return end(Ending::inconclusive, "a part of a step could not be sent");
      sent = false;
    }
    if (!sent) {
      const bool goes_on = source_.declined(record().step);
      trace_.records.pop_back();
      if (!goes_on)
        co_return end(Ending::inconclusive, "a step could land on `skip`, or lacks a sure value to send");
      ++declined;
      continue;
    }
    declined = 0;
    if (trace_.ending == Ending::unclear) co_await observe_unjudged();
    if (!is_over() && !config_.observe.empty()) co_await observe();
    if (!trace_.records.empty()) record().ended = shared_.loop.now();
    if (is_over()) co_return;
    if (options_.judge) {
      shared_.losses.find_survivors(hindsight_->known_since(),
                                    [&](const Loss& loss) { return hindsight_->has_outlived(loss); });
    }
    oracle_->describe(record().ended, situation);
    situation.latency = std::exchange(latency_, 0s);
    record().to = states_of(situation, record().step);
    if (options_.on_step) options_.on_step(trace_);
    source_.judged(record().step, situation);
  }
  if (config_.settle > 0s && !config_.observe.empty() && !trace_.records.empty()) co_await wait_out_lag();
}

bool Sequence::may_send(std::span<const Call> calls) const {
  for (const Call& call : calls) {
    if (needs_doubted_value(config_.events[call.event].requests, call.entity)) return false;
  }
  if (!options_.judge || calls.empty() || (!shared_.model_has_skips && !have_premises(calls))) return true;
  const Instant now = shared_.loop.now();
  const Instant arrived = latest_arrival(calls.size());
  return !may_be_outdated(calls, now, arrived) &&
         !(shared_.model_has_skips && oracle_->may_land_on(Effect::skip, calls, now, arrived));
}

// A guess, for requests that are about to be sent.
Instant Sequence::latest_arrival(std::size_t requests) const {
  return shared_.link.turn_for(requests) + 50ms + 4 * shared_.link.usual_latency();
}

void Sequence::open_record(Step step, const Situation& situation) {
  // Evidence is kept for both ends of a long sequence, so that its memory stays small.
  // A replay keeps more, since it is the one that a report shows.
  const std::size_t first_kept = options_.end_at_lost_reply ? 16 : 4;
  const std::size_t last_kept = options_.end_at_lost_reply ? 48 : 8;
  std::vector<Exchange> spare;
  if (trace_.records.size() >= first_kept + last_kept) {
    spare.swap(trace_.records[trace_.records.size() - last_kept].exchanges);
    spare.clear();
  }
  std::vector<StateId> from = states_of(situation, step);
  const Instant now = shared_.loop.now();
  trace_.records.push_back({std::move(step), std::move(from), {}, now, now, std::move(spare)});
}

Task<> Sequence::finish() {
  if (belongings_.entities.empty()) co_return;
  // An entity that was named but never asked for needs no cleaning up.
  const bool touched =
      !trace_.records.empty() || std::ranges::any_of(trace_.preparation, [](const Exchange& exchange) {
        return exchange.reply.fate != Fate::not_sent && exchange.reply.fate != Fate::unusable;
      });
  bool cleaned = true;
  if (touched) cleaned = co_await clean_up_after(shared_, conversation_, belongings_);
  for (const auto held : ids_held_) shared_.ids_in_use.erase(held);
  if (shared_.ledger != nullptr) shared_.ledger->release(belongings_, cleaned);
  const Instant rested = shared_.loop.now() + (left_call_in_air_ || !cleaned ? config_.timeout : 0s);
  for (Identity& entity : belongings_.entities) {
    if (!config_.pool.empty()) shared_.pool.give_back(std::move(entity.pooled), rested);
  }
  note_outage();
}

// The target went down on the heels of one of this sequence's calls, which may be why.
void Sequence::note_outage() {
  const Link& link = shared_.link;
  if (trace_.failure || (link.disruptions() == disruptions_ && !link.is_down())) return;
  trace_.suspicion.reset();
  if (link.disruptions() == disruptions_ || link.restarts() != restarts_ || trace_.records.empty()) return;
  const Instant died = link.outages().back().began;
  const auto reached_target = [&](const StepRecord& record) {
    return record.began <= died && std::ranges::any_of(record.exchanges, [](const Exchange& exchange) {
             return exchange.role == Role::event && exchange.reply.fate != Fate::not_sent;
           });
  };
  const auto last = std::find_if(trace_.records.rbegin(), trace_.records.rend(), reached_target);
  if (last == trace_.records.rend() || died - last->ended > 1s) return;
  trace_.records.erase(last.base(), trace_.records.end());
  trace_.suspicion = {failure_here(FaultKind::no_reply, "the target stays up",
                                   "it went down: " + link.outages().back().cause),
                      trace_.records.size(), true};
}

void Sequence::end(Ending ending, std::string trouble) {
  if (std::exchange(over_, true)) return;
  trace_.ending = ending;
  trace_.trouble = std::move(trouble);
}

}  // namespace misstep
