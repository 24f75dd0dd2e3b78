#include <algorithm>
#include <numeric>

#include <boost/scope_exit.hpp>
#include <spdlog/spdlog.h>

#include "misstep/core/text.hpp"
#include "sequence.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

constexpr unsigned observing_lane = 1;
constexpr unsigned first_racing_lane = 2;

// All that these requests would send, but for their nonce, and for those that need a value kept on the way.
std::string spelling_of(const Requests& requests, RequestContext context) {
  context.nonce = 0;
  std::string text;
  for (const RequestSpec& spec : requests) {
    try {
      const Request request = render(spec, context);
      text += request.url + '\n' + request.send + '\n' + request.body + '\n' + joined(request.command, "\n");
      for (const auto& [name, value] : request.headers) text += value + '\n';
    } catch (const Unsendable&) {
      continue;
    }
  }
  return text;
}

}  // namespace

Errand Sequence::errand_for(Role role, EntityId entity, const Call* call) {
  Identity& identity = belongings_.entities[index_of(entity)];
  return {.role = role,
          .context = {.config = &config_,
                      .login = &shared_.login.kept,
                      .sequence = &belongings_.sequence,
                      .entity = &identity,
                      .entity_id = entity,
                      .configuration = &believed_,
                      .call = call,
                      .nonce = shared_.fresh_nonce(),
                      .elapsed = elapsed_},
          .keeps = &identity.kept,
          .stop = options_.stop,
          .evidence = &record().exchanges,
          .belongings = &belongings_};
}

Task<> Sequence::send_call(const Call& call) {
  const Requests& requests = config_.events[call.event].requests;
  Errand errand = errand_for(Role::event, call.entity, &call);
  const bool is_retry = broken_call_ && broken_call_->first == call;
  if (is_retry) errand.context.nonce = broken_call_->second;
  broken_call_.reset();

  Answer answer = co_await conversation_.ask(requests, errand);
  if (answer.snag == Answer::Snag::none && answer.told != Told::unknown)
    latency_ = answer.received - answer.sent;
  // Nothing tells when the target has seen such a request, and a request on another connection could overtake
  // it.
  if (answer.is(Told::accepted) && (answer.spec->close || answer.spec->replies == 0) &&
      !config_.connection_scope) {
    co_await sleep_for(config_.clock.slack, false);
    answer.received = shared_.loop.now();
  }
  judge_calls({&call, 1}, {&answer, 1}, is_retry);
}

Task<> Sequence::send_race(std::span<const Call> calls) {
  broken_call_.reset();
  std::size_t requests = 0;
  for (const Call& call : calls) requests += config_.events[call.event].requests.size();
  const Duration lead_up = latest_arrival(requests) - shared_.loop.now();
  const Duration patience =
      requests > calls.size() ? std::min(2 * lead_up, config_.timeout / 4) : config_.timeout;
  StartingGate gate(shared_.loop, calls.size(), record().step.delay, patience, options_.reverses_races);
  std::vector<Errand> errands;
  std::vector<Identity> views(calls.size());  // what one call keeps on its way is not its rival's
  for (const Call& call : calls) {
    // An actor's first call goes on its own connection, and any other on a spare one.
    const auto actor_of = [&](const Call& each) { return config_.events[each.event].requests.back().via; };
    const auto earlier =
        static_cast<unsigned>(std::ranges::count(calls.first(errands.size()), actor_of(call), actor_of));
    Errand& errand = errands.emplace_back(errand_for(Role::event, call.entity, &call));
    errand.call = errands.size() - 1;
    errand.lane = earlier == 0 ? 0 : first_racing_lane + earlier - 1;
    errand.gate = &gate;
    errand.context.entity = &(views[errand.call] = *errand.context.entity);
    errand.keeps = &views[errand.call].kept;
  }
  std::vector<Answer> answers(calls.size());
  std::vector<Task<>> runners;
  runners.reserve(calls.size());
  for (std::size_t i = 0; i < calls.size(); ++i)
    runners.push_back(send_runner(calls[i], errands[i], answers[i]));
  co_await when_all(std::move(runners));
  keep_after_race(calls, answers, views);
  doubt_after_race(calls, answers);
  judge_calls(calls, answers);
}

// Where several calls have kept one name, the value of the last reply stands.
void Sequence::keep_after_race(std::span<const Call> calls, std::span<const Answer> answers,
                               std::span<const Identity> views) {
  const std::vector<Identity> before = belongings_.entities;
  std::vector<std::size_t> order(calls.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return answers[index].received; });
  for (const std::size_t index : order) {
    const std::size_t entity = index_of(calls[index].entity);
    for (const KeptId name : config_.kept_names.ids()) {
      const Value& kept = views[index].kept[name];
      if (kept != before[entity].kept[name]) belongings_.entities[entity].kept[name] = kept;
    }
  }
  shared_.record(belongings_);
}

Task<> Sequence::send_runner(const Call& call, const Errand& errand, Answer& answer) {
  BOOST_SCOPE_EXIT_ALL(&) {
    errand.gate->arrive(errand.call, nullptr);
  };
  answer = co_await conversation_.ask(config_.events[call.event].requests, errand);
}

Task<> Sequence::send_interrupted(const Call& call) {
  const Step& step = record().step;
  const Break how{step.interrupt == Interrupt::half_sent ? Break::Kind::half_sent
                  : step.interrupt == Interrupt::stalled ? Break::Kind::stalled
                                                         : Break::Kind::abandoned,
                  step.delay, step.reset};
  Errand errand = errand_for(Role::event, call.entity, &call);
  Signal sent(shared_.loop);
  bool under_way = false;
  std::vector<Task<>> tasks;
  if (step.interrupt == Interrupt::restart) {
    if (config_.restart.empty())
      throw InputError({}, "a step restarts the target, but the config has no 'restart'");
    errand.on_sent = [&] {
      under_way = true;
      sent.notify();
    };
    tasks.push_back(restart_target(sent, under_way));
  } else {
    errand.how_broken = &how;
  }
  Answer answer;
  const auto ask = [](Sequence& self, const Call& its_call, const Errand& its_errand, Answer& result,
                      Signal& ended) -> Task<> {
    result = co_await self.conversation_.ask(self.config_.events[its_call.event].requests, its_errand);
    ended.notify();  // its last request may never have left
  };
  tasks.push_back(ask(*this, call, errand, answer, sent));
  co_await when_all(std::move(tasks));

  // A target may well answer half a request, or one that it dies in, with a complaint that says nothing of
  // the model.
  const bool whole = step.interrupt == Interrupt::abandoned || answer.told == Told::accepted;
  if (answer.snag == Answer::Snag::none && (!whole || answer.told == Told::unknown)) {
    const bool stalled_verdict =
        step.interrupt == Interrupt::stalled && answer.told == Told::refused && answer.status != 400;
    if (!stalled_verdict) answer = answer.without_verdict();
  }
  broken_call_.reset();
  judge_calls({&call, 1}, {&answer, 1});
  if (answer.fate != Fate::broken_off || is_over()) co_return;
  broken_call_ = {call, errand.context.nonce};
  co_await sleep_for(std::max<Duration>(50ms, 3 * shared_.link.usual_latency()), false);
  pass_time();
}

Task<> Sequence::restart_target(Signal& sent, const bool& under_way) {
  if (!under_way) co_await sent.wait(shared_.loop.now() + config_.timeout);
  if (!under_way) co_return;
  co_await shared_.loop.sleep_for(record().step.delay);
  // Two runs of a script that kills and starts would trip over each other, and the first serves both.
  if (shared_.link.is_restarting()) co_return;
  Errand errand = errand_for(Role::restart, EntityId{});
  errand.stop = &shared_.patience;  // the target must not be left dead
  shared_.link.begin_restart();
  ++disruptions_;
  ++restarts_;
  BOOST_SCOPE_EXIT_ALL(&) {
    shared_.link.end_restart();
  };
  const Answer answer = co_await conversation_.ask(config_.restart, errand);
  if (answer.is(Told::accepted)) {
    shared_.things_that_worked.insert(&config_.restart);
  } else if (answer.is(Told::refused) && !shared_.things_that_worked.contains(&config_.restart)) {
    throw never_accepted(shared_, answer, record().exchanges.back());
  }
}

Task<> Sequence::wait(Duration length) {
  waited_ = true;
  broken_call_.reset();
  if (config_.clock.advance.empty()) {
    co_await sleep_for(scaled(length, 1 / config_.clock.speed), true);
  } else {
    co_await advance_clock(length);
  }
  // A read lets time pass by itself, and can then blame the timer.
  if (config_.observe.empty() || config_.settle > 0s) pass_time();
}

Task<> Sequence::advance_clock(Duration move) {
  elapsed_ += move;
  std::set<std::string> moved;  // entities that share a clock give the same request, which is sent once
  for (const EntityId entity : believed_.states.ids()) {
    Errand errand = errand_for(Role::advance, entity);
    errand.context.move = move;
    if (model_.entities > 1 && !moved.insert(spelling_of(config_.clock.advance, errand.context)).second)
      continue;
    const Answer answer = co_await conversation_.ask(config_.clock.advance, errand);
    if (answer.is(Told::refused) && !shared_.things_that_worked.contains(&config_.clock)) {
      throw never_accepted(shared_, answer, record().exchanges.back());
    }
    left_call_in_air_ = left_call_in_air_ || answer.told == Told::unknown;
    if (!answer.is(Told::accepted)) co_return end(Ending::inconclusive, "the test clock may not have moved");
    shared_.things_that_worked.insert(&config_.clock);
  }
  oracle_->advance_clock(move, shared_.loop.now());
  // The target has `slack` to notice. That is waited out only where a read does not show that it has.
  if (!oracle_->has_overdue_timer()) co_return;
  co_await observe();
  if (!is_over() && oracle_->has_overdue_timer()) co_await sleep_for(config_.clock.slack + 1ms, true);
}

Task<> Sequence::sleep_for(Duration length, bool is_long) {
  const bool announced = is_long && options_.on_sleep;
  if (announced) options_.on_sleep(true);
  const bool slept = co_await options_.stop->sleep_until(shared_.loop.now() + length);
  if (announced) options_.on_sleep(false);
  if (!slept) end(Ending::stopped);
}

Task<> Sequence::observe() {
  observed_at_ = shared_.loop.now();
  for (const EntityId entity : believed_.states.ids()) {
    for (const RequestSpec& spec : config_.observe) {
      if (!is_over()) co_await observe_with(spec, entity);
    }
  }
}

Task<> Sequence::wait_out_lag() {
  co_await sleep_for(config_.settle + 1ms, true);
  if (!is_over() && !trace_.records.empty()) co_await observe();
}

// Where "?" led is the answer to the report's question.
Task<> Sequence::observe_unjudged() {
  options_.judge = over_ = false;
  co_await observe();
  trace_.failure.reset();
  over_ = false;
  end(Ending::unclear);
}

Task<> Sequence::observe_with(const RequestSpec& spec, EntityId entity) {
  constexpr int most_tries = 4;
  if (needs_doubted_value({&spec, 1}, entity)) co_return pass_time();
  if (!spec.variables.empty()) pass_time();  // a timer may have changed them
  if (is_over()) co_return;
  const Configuration& believed = oracle_->possibilities().front().configuration;
  const Premises premises = premises_of(model_, {&spec, 1}, believed, entity);
  if (!premises.empty() && may_be_outdated(premises, shared_.loop.now(), latest_arrival(1))) co_return;
  Errand errand = errand_for(Role::observe, entity);
  errand.context.configuration = &believed;
  errand.lane = config_.connection_scope ? 0 : observing_lane;
  for (int tries = 1;; ++tries) {
    Answer answer;
    try {
      answer = co_await conversation_.ask({&spec, 1}, errand);
    } catch (const Unsendable&) {
      spdlog::debug("'observe' lacks a value to send");
      co_return pass_time();  // it needs a value that a later event keeps
    }
    if (!answer.is(Told::unknown) || tries == most_tries) co_return judge_read(answer, entity, premises);
    ++shared_.lost_replies;
    may_have_missed_a_cookie_ = true;
  }
}

}  // namespace misstep
