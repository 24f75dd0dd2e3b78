#include <algorithm>

#include "sequence.hpp"

// The model knows nothing of kept values. It expects a request to work that the target is right to refuse,
// because the token in it was renewed by a call whose reply never came. The same goes for a variable
// in a placeholder: the model does not know that the target checks it.
namespace misstep {
namespace {

bool may_be_about_credentials(const Answer& answer) {
  return (answer.is(Told::refused) || answer.is(Told::unmatched)) &&
         std::ranges::count(old_credential_statuses, answer.status) > 0;
}

}  // namespace

void Sequence::doubt_keeps_of(const RequestSpec& spec, EntityId entity) {
  for (const Keep& keep : spec.keeps) {
    for (const EntityId holder : believed_.states.ids()) {
      if ((holder == entity || keep.is_the_sequences) && shared_.renewals.may_renew(keep))
        doubted_.emplace(holder, keep.name);
    }
  }
}

void Sequence::doubt_after_race(std::span<const Call> calls, std::span<Answer> answers) {
  for (std::size_t one = 0; one < calls.size(); ++one) {
    for (std::size_t rival = 0; rival < calls.size(); ++rival) {
      if (rival == one) continue;
      Answer& answer = answers[one];
      const bool had_no_effect =
          answers[rival].is(Told::refused) && !shared_.renewals.spends_a_credential(calls[rival].event);
      if (may_be_turned_away_by(calls[rival], answer) ||
          (!had_no_effect && answer.is(Told::refused) &&
           shared_.renewals.may_outdate(calls[rival], calls[one]))) {
        answer = answer.without_verdict();
        may_be_revoked_ = may_be_revoked_ || shared_.renewals.spends_a_credential(calls[one].event);
      }
      // Replies need not come in the order of their effects, so the value that was kept last may not be the
      // latest.
      if (!had_no_effect && answer.is(Told::accepted) &&
          shared_.renewals.share_values(calls[rival], calls[one]) &&
          keeps_anything(config_.events[calls[rival].event].requests)) {
        for (const RequestSpec& spec : config_.events[calls[one].event].requests)
          doubt_keeps_of(spec, calls[one].entity);
      }
    }
  }
  may_have_missed_a_cookie_ = true;
}

// Even a rival that is refused holds a lock for a while, and spends a cookie or a token.
bool Sequence::may_be_turned_away_by(const Call& rival, const Answer& answer) const {
  if (answer.is(Told::refused) && (answer.status == locked_status || config_.events[rival.event].polls()))
    return true;
  return may_be_about_credentials(answer) &&
         (shared_.renews_cookies || shared_.renewals.spends_a_credential(rival.event));
}

bool Sequence::may_have_sent_old_cookie(const Answer& answer) const {
  return may_have_missed_a_cookie_ && shared_.renews_cookies && may_be_about_credentials(answer);
}

// The earliest moment that the values may be from, which a step that begins at `began` sends.
Instant Sequence::values_date_from(Instant began) const {
  return (keeps_anything(config_.observe) ? observed_at_ : began) - config_.settle;
}

// A value from a lagging read would be refused, and the refusal would say nothing. But the wait must not let
// the entity move on.
bool Sequence::is_worth_waiting_out_lag(std::span<const Call> calls) const {
  const auto sends_one = [&](const Call& call) { return shared_.renewals.sends_fetched_value(call.event); };
  if (config_.settle == Duration::zero() || std::ranges::none_of(calls, sends_one)) return false;
  const Instant now = shared_.loop.now();
  const Instant shown = values_date_from(now);
  return (changed_at_ > shown || oracle_->may_have_changed(shown, now)) &&
         !oracle_->may_have_changed(now, now + config_.settle);
}

// Between the fetching of a value and its use, a lost call may land, a timer fire or the login run out. And a
// read may lag.
bool Sequence::may_have_sent_old_value(const Operation& operation) const {
  if (!operation.call || operation.outcome != Outcome::refused ||
      !shared_.renewals.sends_fetched_value(operation.call->event))
    return false;
  const Instant fetched = values_date_from(record().began);
  return shared_.login.renewed_at > fetched || (config_.settle > Duration::zero() && changed_at_ > fetched) ||
         oracle_->may_have_changed(fetched, operation.received);
}

// A refusal of a value that lagged would be taken to show that the entity has left the state where it is
// valid.
bool Sequence::may_mislead(const Operation& operation) const {
  const auto allows_it = [&](const Possibility& each) {
    return kind_of_cell(model_, each.configuration.states[operation.entity], operation.call->event) ==
           CellKind::valid;
  };
  return config_.settle > Duration::zero() && may_have_sent_old_value(operation) &&
         oracle_->may_have_changed(values_date_from(record().began), operation.received) &&
         std::ranges::any_of(oracle_->possibilities(), allows_it);
}

// What one of the requests fetches is sure again for those after it.
bool Sequence::needs_doubted_value(std::span<const RequestSpec> requests, EntityId entity) const {
  const auto is_needed = [&](KeptId name) {
    for (const RequestSpec& spec : requests) {
      if (spec.uses(config_.kept_names[name])) return true;
      if (std::ranges::count(spec.keeps, name, &Keep::name) > 0) break;
    }
    return false;
  };
  return may_be_revoked_ || std::ranges::any_of(doubted_, [&](const auto& doubted) {
           return doubted.first == entity && is_needed(doubted.second);
         });
}

Premises Sequence::premises_of_call(const Call& call) const {
  return premises_of(model_, config_.events[call.event].requests, believed_, call.entity);
}

bool Sequence::have_premises(std::span<const Call> calls) const {
  return std::ranges::any_of(calls, [&](const Call& call) { return !premises_of_call(call).empty(); });
}

bool Sequence::may_be_outdated(std::span<const Call> calls, Instant from, Instant until) const {
  if (!options_.judge || !have_premises(calls)) return false;
  std::vector<Operation> operations;
  operations.reserve(calls.size());
  for (const Call& call : calls)
    operations.push_back({.entity = call.entity,
                          .call = call,
                          .sent = from,
                          .received = until,
                          .premises = premises_of_call(call)});
  return oracle_->may_be_outdated(operations);
}

bool Sequence::may_be_outdated(const Premises& of_read, Instant from, Instant until) const {
  const Operation read{.sent = from, .received = until, .premises = of_read};
  return options_.judge && oracle_->may_be_outdated({&read, 1});
}

}  // namespace misstep
