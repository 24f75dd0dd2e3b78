#include <algorithm>

#include <fmt/core.h>

#include "misstep/config/state_names.hpp"
#include "misstep/core/text.hpp"
#include "sequence.hpp"

namespace misstep {
namespace {

std::string reply_in_brief(const Answer& answer) {
  if (!answer.problem.empty()) return answer.problem;
  return answer.status != 0 ? fmt::format("status {}", answer.status) : "the reply shown";
}

bool has_no_content(const Config& config, const Answer& answer) {
  return answer.status == 204 && config.endpoint.is_http();
}

// In an error's body, "status" is the HTTP status (RFC 9457), or a word such as JSend's.
bool only_says_refused(const Answer& answer, const Value& word) {
  return answer.told == Told::refused &&
         is_one_of(lowered(to_text(word)),
                   {std::to_string(answer.status), "error", "fail", "failure", "false"});
}

Nonce nonce_of(const EventBinding& event, bool is_retry) {
  if (std::ranges::none_of(event.requests, [](const RequestSpec& spec) { return spec.uses("nonce"); }))
    return Nonce::none;
  return is_retry ? Nonce::reused : Nonce::fresh;
}

}  // namespace

void Sequence::judge_calls(std::span<const Call> calls, std::span<const Answer> answers, bool is_retry) {
  // The calls may have taken longer than was guessed, and then not even an error is judged.
  if (may_be_outdated(calls, record().began,
                      std::ranges::max_element(answers, {}, &Answer::received)->received) ||
      std::ranges::any_of(answers, [&](const Answer& answer) { return may_have_sent_old_cookie(answer); })) {
    left_call_in_air_ = true;
    return conclude(Verdict::outdated);
  }
  hindsight_->add(answers);
  std::vector<Operation> operations;
  for (std::size_t i = 0; i < calls.size() && !is_over(); ++i) {
    const Answer& answer = answers[i];
    // Only a retry, and the call that it repeats, have a nonce that matters.
    const Nonce nonce = is_retry || answer.fate == Fate::broken_off
                            ? nonce_of(config_.events[calls[i].event], is_retry)
                            : Nonce::none;
    Operation& operation = operations.emplace_back(Operation{calls[i].entity,
                                                             calls[i],
                                                             Outcome::unknown,
                                                             nonce,
                                                             answer.sent,
                                                             answer.received,
                                                             {},
                                                             premises_of_call(calls[i])});
    if (has_verdict_or_ends(answer, &calls[i], calls)) {
      if (is_over()) return;
      expect_working_reads(answer, false);
      operation.outcome = answer.told == Told::accepted ? Outcome::accepted : Outcome::refused;
      operation.reading = reading_of(answer);
      if (answer.has_unsure_token) doubt_keeps_of(*answer.spec, calls[i].entity);
      continue;
    }
    left_call_in_air_ = may_have_missed_a_cookie_ = true;
    doubt_keeps_of(*answer.spec, calls[i].entity);
    if (answer.fate == Fate::broken_off) {
      operation.outcome = Outcome::broken_off;
      continue;
    }
    // A list that got part of the way is as good as broken off.
    if (config_.events[calls[i].event].requests.size() > 1) operation.outcome = Outcome::broken_off;
    note_lost_reply(answer, calls[i], calls.size() > 1);
  }
  if (is_over()) return;
  judge(operations);
  if (trace_.failure && trace_.failure->signature.kind == FaultKind::wrong_output)
    expect_working_reads(answers.front(), true);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (operations[i].outcome != Outcome::refused) changed_at_ = shared_.loop.now();
    if (!operations[i].is_answered() && answers[i].fate != Fate::answered) lose_connection(answers[i]);
  }
  record().outcome = operations.front().outcome;
  trace_.last_reading = std::move(operations.front().reading);
}

void Sequence::note_lost_reply(const Answer& answer, const Call& call, bool in_a_race) {
  ++shared_.lost_replies;
  // A database turns the loser of a race away with 503, and does so each time.
  const bool lost_the_race = in_a_race && answer.status == 503;
  if (!lost_the_race)
    suspect(failure_here(FaultKind::no_reply, "a reply", "none: " + reply_in_brief(answer), &call));
  // No model says where half of a list leads. More steps after a timeout would most likely cost one each.
  const EventBinding& event = config_.events[call.event];
  const bool is_half_way = answer.spec != &event.requests.back() || event.polls();
  if (is_half_way || answer.fate == Fate::timed_out || (options_.end_at_lost_reply && !lost_the_race))
    end(Ending::inconclusive, "a reply was lost");
}

// False where it is not known whether the request was done. A reply that needs no model to be wrong ends the
// sequence.
bool Sequence::has_verdict_or_ends(const Answer& answer, const Call* call,
                                   std::span<const Call> overlapping) {
  using Snag = Answer::Snag;
  if (answer.is(Told::accepted) || answer.is(Told::refused)) return true;
  // A server that hangs up at the end of a session may do so just as the next request leaves.
  const bool has_hung_up = answer.is(Told::unknown) && answer.fate == Fate::closed &&
                           config_.connection_scope && call != nullptr &&
                           !has_way_out(model_, believed_.states[call->entity]);
  if (answer.is(Told::unknown) && !has_hung_up) return false;
  left_call_in_air_ = true;
  const std::string where = call != nullptr ? "" : "the read-back failed with ";
  const auto is_unspecified = [&] {
    return call != nullptr && shared_.model_has_unclear &&
           oracle_->may_land_on(Effect::unclear, overlapping, answer.sent, answer.received);
  };
  if (answer.snag == Snag::stopped) {
    end(Ending::stopped);
  } else if (answer.snag == Snag::disconnected || has_hung_up) {
    if (call != nullptr) trace_.records.pop_back();
    end(Ending::passed);
  } else if (answer.snag == Snag::not_sent) {
    end(Ending::inconclusive, answer.problem);
  } else if (is_unspecified()) {
    end(Ending::unclear);
  } else if (answer.snag == Snag::stuck) {
    // A rate limit is about the client, whichever step meets it.
    if (answer.status != 429) {
      suspect(failure_here(
          FaultKind::stuck, "a verdict within " + to_text(answer.spec->timeout),
          fmt::format("{}: {}", answer.told == Told::busy ? "still busy" : "`until` is still false",
                      reply_in_brief(answer)),
          call));
    }
    end(Ending::inconclusive, "the target stayed busy: " + reply_in_brief(answer));
  } else if (answer.told == Told::error) {
    fail(failure_here(FaultKind::error, "no error", where + "an error: " + reply_in_brief(answer), call));
  } else {
    fail(failure_here(FaultKind::unexpected_reply, "a reply that the config can read",
                      where + reply_in_brief(answer), call));
  }
  return true;
}

// A null that has always been one is the config's mistake; only a value that goes missing is the system's.
void Sequence::expect_working_reads(const Answer& answer, bool output_matters) const {
  if (answer.told != Told::accepted || has_no_content(config_, answer)) return;
  for (const Read& read : answer.spec->reads) {
    if (shared_.reads_that_worked[read.number] || (read.subject == Read::Subject::output) != output_matters)
      continue;
    throw InputError(read.value.location(), fmt::format("'{}' finds nothing in the reply", read.value.text()),
                     "the reply was:\n" + shared_.secrets.show(record().exchanges.back().reply));
  }
}

// A value that `observe` has looked for and never found is likelier to be mistyped than the system to be
// wrong.
void Sequence::expect_working_keeps(EventId event) const {
  const Requests& requests = config_.events[event].requests;
  for (const RequestSpec& read : config_.observe) {
    for (const Keep& keep : read.keeps) {
      const auto uses_it = [&](const RequestSpec& spec) { return spec.uses(config_.kept_names[keep.name]); };
      if (shared_.things_that_worked.contains(&read) &&
          !shared_.things_that_worked.contains(&keep.value.root()) && std::ranges::any_of(requests, uses_it))
        throw InputError(keep.value.location(),
                         fmt::format("'{}' finds nothing in any reply", keep.value.text()));
    }
  }
}

Reading Sequence::reading_of(const Answer& answer) const {
  Reading reading;
  for (std::size_t i = 0; i < answer.reads.size(); ++i) {
    const Read& read = answer.spec->reads[i];
    const Value& value = answer.reads[i];
    if (value.is_null() && (answer.told == Told::refused || has_no_content(config_, answer))) continue;
    if (read.subject == Read::Subject::state) {
      if (!value.is_null()) reading.states = config_.names->states_of(value);
      if (!reading.states.empty() || !only_says_refused(answer, value)) reading.state = value;
    } else if (read.subject == Read::Subject::output) {
      reading.output = value;
    } else {
      reading.variables.emplace_back(read.variable, value);
    }
  }
  return reading;
}

void Sequence::judge_read(const Answer& answer, EntityId entity, const Premises& premises) {
  if (may_be_outdated(premises, answer.sent, answer.received)) return pass_time();
  if (may_have_sent_old_cookie(answer)) return conclude(Verdict::outdated);
  hindsight_->add(std::span(&answer, 1));
  if ((answer.is(Told::error) || answer.is(Told::unmatched)) &&
      !shared_.things_that_worked.contains(answer.spec)) {
    const bool is_untouched = trace_.records.size() == 1 && record().step == Step::wait({});
    if (is_untouched) throw never_accepted(shared_, answer, record().exchanges.back());
    has_unproven_read_ = true;
  }
  if (!has_verdict_or_ends(answer, nullptr, {})) {
    suspect(failure_here(FaultKind::no_reply, "a reply to the read", "none: " + reply_in_brief(answer)));
    end(Ending::inconclusive, "the entity could not be read");
  }
  if (is_over()) return;
  // A lagging read may show an entity as it was before its reset, half made, or not at all.
  const bool is_early = config_.settle > Duration::zero() && answer.sent - created_ <= config_.settle;
  const bool has_earlier_life = !config_.pool.empty() || config_.setup.size() + config_.create.size() > 1;
  if (is_early && (has_earlier_life || answer.status == 404)) return;
  expect_working_reads(answer, false);
  const Operation read{
      .entity = entity, .sent = answer.sent, .received = answer.received, .reading = reading_of(answer)};
  if (read.reading.shows_entity()) {
    shared_.things_that_worked.insert(answer.spec);
    if (read.reading.state && !options_.judge) trace_.last_reading.state = read.reading.state;
    return judge({&read, 1});
  }
  if (is_early) return;  // a lagging read may not know the entity yet
  const auto has_ended = [&](const Possibility& each) {
    return may_be_gone(config_, *answer.spec, each.configuration.states[entity]);
  };
  if (answer.says_gone() && std::ranges::any_of(oracle_->possibilities(), has_ended)) return;
  if (!shared_.things_that_worked.contains(answer.spec)) {
    throw InputError(answer.spec->location, "'observe' finds no value in its reply",
                     "the reply was:\n" + shared_.secrets.show(record().exchanges.back().reply));
  }
  Failure failure = failure_here(FaultKind::wrong_state, "the entity can be read",
                                 "the read shows nothing: " + reply_in_brief(answer));
  blame_step(failure, true);
  fail(std::move(failure));
}

void Sequence::judge(std::span<const Operation> operations) {
  if (!options_.judge) return;
  if (std::ranges::any_of(operations, [&](const Operation& each) { return may_mislead(each); }))
    return conclude(Verdict::outdated);
  hindsight_->add(operations);
  const Verdict verdict = oracle_->judge(operations);
  if (verdict != Verdict::diverged) return conclude(verdict);
  Failure failure = oracle_->explain(operations, waited_);
  const bool blames_a_refusal = operations.size() > 1 || failure.signature.kind == FaultKind::refused_valid;
  if (blames_a_refusal &&
      std::ranges::any_of(operations, [&](const Operation& each) { return may_have_sent_old_value(each); }))
    return conclude(Verdict::outdated);
  if (blames_a_refusal && !options_.is_replay && operations.front().call)
    expect_working_keeps(operations.front().call->event);
  blame_step(failure, !operations.front().call);
  if (operations.size() == 1 && operations.front().call) record().outcome = operations.front().outcome;
  fail(std::move(failure));
}

void Sequence::pass_time() {
  if (options_.judge && !is_over()) conclude(oracle_->pass_time(shared_.loop.now()));
}

void Sequence::conclude(Verdict verdict) {
  if (verdict == Verdict::unspecified) end(Ending::unclear);
  if (verdict == Verdict::outdated) end(Ending::inconclusive, "a request may have held an old value");
  if (verdict == Verdict::inconclusive) end(Ending::inconclusive, "too much may be true to keep track of");
}

// To the target, a connection that breaks is the same as one that an event closes.
void Sequence::lose_connection(const Answer& answer) {
  if (!config_.endpoint.is_socket() || !answer.spec->command.empty()) return;
  if (config_.connection_scope || config_.endpoint.reads_pushed)
    return end(Ending::inconclusive, "a connection broke");
  for (const EventId event : model_.events.ids()) {
    const RequestSpec& spec = config_.events[event].requests.back();
    if (!spec.close || spec.via != answer.spec->via) continue;
    for (const EntityId entity : believed_.states.ids()) {
      const Call call{event, entity, std::vector<Value>(model_.events[event].arguments.size())};
      const Operation close{entity, call, Outcome::unknown, Nonce::none, answer.sent, answer.received, {}};
      if (!is_over()) judge({&close, 1});
    }
  }
}

// In the cell of the present step.
Failure Sequence::failure_here(FaultKind kind, std::string expected, std::string actual,
                               const Call* call) const {
  const std::vector<Call>& calls = record().step.calls;
  Failure failure{{kind, record().from.front()}, std::move(expected), std::move(actual)};
  if (call != nullptr) failure.signature.state = believed_.states[call->entity];
  if (call == nullptr && !calls.empty()) call = &calls.front();
  failure.location = model_.states[failure.signature.state].location;
  if (call == nullptr) return failure;
  failure.signature.event = call->event;
  const std::span<const TransitionId> cell = model_.cell(failure.signature.state, call->event);
  if (!cell.empty()) failure.location = model_.transitions[cell.front()].location;
  return failure;
}

// A read only shows what the step before it did.
void Sequence::blame_step(Failure& failure, bool from_read) const {
  const Step& step = record().step;
  if (!from_read || failure.signature.timer || step.kind == Step::Kind::wait) return;
  FaultKind kind = failure.signature.kind;
  if (step.kind == Step::Kind::race) {
    kind = FaultKind::not_linearizable;
    failure.reasons.push_back(fmt::format("every order that fits the replies leaves {}", failure.expected));
  } else if (record().outcome == Outcome::refused) {
    kind = FaultKind::refusal_changed_state;
  } else if (record().outcome != Outcome::accepted) {
    kind = FaultKind::half_done;
  }
  const Failure cell = failure_here(kind, {}, {});
  failure.signature = cell.signature;
  failure.location = cell.location;
}

void Sequence::fail(Failure failure) {
  // The target may have lost its entities while it was down, which no model is about.
  if (shared_.link.disruptions() != disruptions_)
    return end(Ending::inconclusive, "the target was down meanwhile");
  if (is_over()) return;
  trace_.failure = std::move(failure);
  Loss loss = hindsight_->loss();
  loss.state = trace_.failure->signature.state;
  // Once another step has been sent, a restart explains it as well as the race does.
  loss.follows_race = loss.follows_race && !trace_.records.empty() && record().step.kind == Step::Kind::race;
  loss.may_be_a_timer =
      !model_.timers.empty() && std::ranges::any_of(trace_.records, [&](const StepRecord& each) {
        return each.step.kind == Step::Kind::wait && each.began >= loss.from && each.began <= loss.until;
      });
  trace_.loss = shared_.losses.add(loss, options_.is_replay);
  end(Ending::failed);
}

void Sequence::suspect(Failure failure) {
  if (!trace_.suspicion || failure.signature.kind == FaultKind::stuck) {
    trace_.suspicion = {std::move(failure), trace_.records.size(), false};
  }
}

}  // namespace misstep
