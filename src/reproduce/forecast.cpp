#include "forecast.hpp"

#include <algorithm>

#include "misstep/config/binding.hpp"
#include "misstep/config/state_names.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_ways = 400;
// How far the script's own work may put it behind. A timer further off than that cannot fire.
constexpr Duration most_lateness = 2s;
constexpr Duration most_lateness_of_a_step = 300ms;

}  // namespace

Forecast::Forecast(const Config& config)
    : config_(config), model_(*config.model), renewals_(config), test_clock_(!config.clock.advance.empty()) {
  for (Configuration& configuration : start_configurations(model_)) {
    World world{std::move(configuration)};
    for (const EntityId entity : world.configuration.states.ids()) {
      for (const StateTimer& each : model_.states[world.configuration.states[entity]].timers) {
        start_timer(world, each.timer, {.entity = entity});
      }
    }
    add({std::move(world)});
  }
}

void Forecast::Way::let_replies_show() {
  for (Verdict& verdict : verdicts) {
    if (verdicts.size() > 1 && std::ranges::count(verdict.shown, world.configuration) == 0)
      verdict.shown.push_back(world.configuration);
  }
}

void Forecast::add(Way way) {
  way.let_replies_show();
  if (std::ranges::find(ways_, way) != ways_.end()) return;
  if (ways_.size() == most_ways) throw TooManyChoices();
  ways_.push_back(std::move(way));
}

void Forecast::require(const Premises& premises) const {
  for (const Way& way : ways_) {
    if (!are_certain(premises, way.world.configuration)) throw TooManyChoices();
  }
}

void Forecast::begin_step() {
  step_began_.push_back(now_);
}

void Forecast::wait(Duration length) {
  last_wait_step_ = step_began_.size() - 1;
  now_ += test_clock_ ? length : scaled(length, 1 / config_.clock.speed);
}

void Forecast::break_off(const Call& call) {
  let_things_happen();
  for (Way& way : ways_) way.world.underway.push_back({call});
}

void Forecast::start_timer(World& world, TimerId timer, Countdown start) const {
  const Duration length = scaled(timer_length(model_, world.configuration, start.entity, timer),
                                 test_clock_ ? 1 : 1 / config_.clock.speed);
  start.timer = timer;
  start.latest += length;
  if (model_.timers[timer].kind == Timer::Kind::after) start.earliest += length;
  world.countdowns.push_back(start);
}

void Forecast::move(World& world, const Successor& successor, const Countdown& start) const {
  if (successor.effect() == Effect::skip || successor.effect() == Effect::unclear) throw TooManyChoices();
  world.configuration = successor.next;
  if (successor.transition == nullptr) return;
  const std::vector<StateTimer>& running = model_.states[successor.next.states[start.entity]].timers;
  std::erase_if(world.countdowns, [&](const Countdown& old) {
    return old.entity == start.entity && (std::ranges::count(running, old.timer, &StateTimer::timer) == 0 ||
                                          starts_timer(model_, *successor.transition, old.timer));
  });
  for (const StateTimer& each : running) {
    if (starts_timer(model_, *successor.transition, each.timer)) start_timer(world, each.timer, start);
  }
}

bool Forecast::is_overdue(const Countdown& countdown) const {
  if (!test_clock_) return countdown.latest + config_.clock.slack < now_;
  const bool goes_by_itself = model_.timers[countdown.timer].kind == Timer::Kind::within;
  // The target gets time to notice only after a move of the clock.
  return countdown.since < last_wait_step_ && countdown.latest < now_ + (goes_by_itself ? 0us : 1us);
}

void Forecast::fire(const Way& way, std::size_t countdown) {
  const Countdown due = way.world.countdowns[countdown];
  const Duration soonest = due.earliest - (test_clock_ ? 0s : config_.clock.slack);
  const auto steps_since = static_cast<std::int64_t>(step_began_.size() - due.since);
  const Duration lateness = most_lateness + steps_since * (most_lateness_of_a_step + config_.settle);
  const auto comes_first = [&](const Countdown& other) {
    return other.since <= due.since && other.latest + (due.earliest - soonest) < soonest;
  };
  if (soonest > now_ + (test_clock_ ? 0s : lateness) ||
      std::ranges::any_of(way.world.countdowns, comes_first))
    return;

  const State& state = model_.states[way.world.configuration.states[due.entity]];
  const StateTimer& timer = *std::ranges::find(state.timers, due.timer, &StateTimer::timer);
  for (const Successor& successor : successors(model_, way.world.configuration, due.entity, timer)) {
    Way next = way;
    std::erase(next.world.countdowns, due);
    next.has_just_changed = way.has_just_changed || !is_overdue(due);
    const Value wanted = Value::Object{{"step", due.since}, {"ms", (soonest - step_began_[due.since]) / 1ms}};
    if (soonest > now_ && std::ranges::count(next.after, wanted) == 0) next.after.push_back(wanted);
    move(next.world, successor, due);
    add(std::move(next));
  }
}

// The call may then be refused for the old value in it.
bool Forecast::may_be_outdated(const Way& way, const Call& call) const {
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    if (way.verdicts[index].accepted && renewals_.may_outdate(calls_[index], call)) return true;
  }
  return way.has_just_changed && renewals_.sends_fetched_value(call.event);
}

void Forecast::carry_on(const Way& way, std::size_t underway) {
  const auto [call, reply, begun] = way.world.underway[underway];
  const Configuration& from = way.world.configuration;
  // A call in the air may have landed at any time since the last reply.
  const std::size_t since = reply ? step_began_.size() - 1 : last_reply_step_;
  const Countdown start{call.entity,
                        {},
                        since,
                        step_began_[since],
                        now_ + (reply || test_clock_ ? 0s : most_lateness_of_a_step)};

  std::vector<Successor> all =
      begun != nullptr ? successors(model_, from, call, begun->then) : successors(model_, from, call);
  for (std::size_t whole = reply || begun != nullptr ? 0 : all.size(); whole-- > 0;) {
    if (all[whole].transition == nullptr || all[whole].transition->interrupted.empty()) continue;
    std::ranges::move(successors(model_, from, call, all[whole].transition->interrupted),
                      std::back_inserter(all));
  }
  if (reply && begun == nullptr && may_be_outdated(way, call)) all.push_back({nullptr, from, {}});
  for (const Successor& successor : all) {
    Way next = way;
    move(next.world, successor, start);
    next.has_just_changed = way.has_just_changed || !reply;
    if (successor.transition != nullptr && !successor.transition->then.empty()) {
      next.world.underway[underway].begun = successor.transition;
    } else {
      next.world.underway.erase(next.world.underway.begin() + static_cast<std::ptrdiff_t>(underway));
    }
    if (reply && (begun == nullptr || successor.transition != nullptr)) {
      next.verdicts[*reply].accepted = successor.effect() == Effect::accept;
      if (begun == nullptr && successor.effect() == Effect::accept) next.verdicts[*reply].shown.clear();
      if (!successor.outputs.empty()) next.verdicts[*reply].outputs = successor.outputs;
    }
    add(std::move(next));
  }
}

// Fires timers and lands calls in every order, and keeps the ways in which nothing is overdue or unanswered.
void Forecast::let_things_happen() {
  for (std::size_t next = 0; next < ways_.size(); ++next) {
    const Way way = ways_[next];
    for (std::size_t i = 0; i < way.world.countdowns.size(); ++i) fire(way, i);
    for (std::size_t i = 0; i < way.world.underway.size(); ++i) carry_on(way, i);
  }
  std::erase_if(ways_, [&](const Way& way) {
    return std::ranges::any_of(way.world.countdowns,
                               [&](const Countdown& each) { return is_overdue(each); }) ||
           std::ranges::any_of(way.world.underway,
                               [](const Underway& call) { return call.reply.has_value(); });
  });
  if (ways_.empty()) throw TooManyChoices();
}

Value::Object Forecast::readings(std::span<const Configuration> shown, const RequestSpec& spec,
                                 EntityId entity) const {
  Value::Object allowed;
  for (const Read& read : spec.reads) {
    Value::List values;
    if (read.subject == Read::Subject::state) {
      for (const Configuration& each : shown)
        std::ranges::copy(config_.names->words_for(each.states[entity]), std::back_inserter(values));
    } else if (read.subject == Read::Subject::variable) {
      const std::size_t position = position_of(model_, entity, read.variable);
      if (std::ranges::any_of(shown, [&](const Configuration& each) { return each.is_unsettled(position); }))
        continue;
      for (const Configuration& each : shown) values.push_back(each.values[position]);
    } else {
      continue;
    }
    values.erase(std::unique(values.begin(), values.end()), values.end());
    allowed.emplace_back(read.name, std::move(values));
  }
  return allowed;
}

Value Forecast::pattern_for(const Call& call, const Verdict& verdict,
                            std::span<const Configuration> shown) const {
  const RequestSpec& spec = config_.events[call.event].requests.back();
  Value::Object read = readings(shown, spec, call.entity);
  if (!verdict.outputs.empty() && std::ranges::count(spec.reads, Read::Subject::output, &Read::subject) > 0)
    read.emplace_back("output", verdict.outputs);
  Value::Object pattern{{"told", verdict.accepted ? "accepted" : "refused"}};
  if (!read.empty()) pattern.emplace_back("read", std::move(read));
  return pattern;
}

template <typename Pattern>
std::vector<Value> Forecast::alternatives(const Pattern& pattern_of) {
  std::vector<Value> all;
  std::vector<Way> next;
  for (const Way& way : ways_) {
    const auto to = static_cast<std::size_t>(std::ranges::find(next, way.world, &Way::world) - next.begin());
    if (to == next.size()) next.push_back({way.world, to});
    Value::Object alternative = pattern_of(way);
    if (way.from != 0) alternative.emplace_back("from", way.from);
    if (to != 0) alternative.emplace_back("to", to);
    if (!way.after.empty()) alternative.emplace_back("after", way.after);
    if (std::ranges::count(all, Value(alternative)) == 0) all.emplace_back(std::move(alternative));
  }
  ways_ = std::move(next);
  last_reply_step_ = step_began_.size() - 1;
  return all;
}

std::vector<Value> Forecast::reply_to_read(const RequestSpec& spec, EntityId entity) {
  let_things_happen();
  return alternatives([&](const Way& way) {
    Value::Object read = readings({&way.world.configuration, 1}, spec, entity);
    if (read.empty()) return read;
    Value::Object pattern{{"read", std::move(read)}};
    if (may_be_gone(config_, spec, way.world.configuration.states[entity]))
      pattern.emplace_back("or_gone", true);
    return pattern;
  });
}

std::vector<Value> Forecast::replies_to(std::span<const Call> calls, Doubt doubt) {
  let_things_happen();
  calls_.assign(calls.begin(), calls.end());
  std::vector<Way> unanswered = doubt != Doubt::none ? ways_ : std::vector<Way>();
  for (Way& way : ways_) {
    way.verdicts.resize(calls.size());
    way.let_replies_show();
    for (std::size_t i = 0; i < calls.size(); ++i) way.world.underway.push_back({calls[i], i});
  }
  let_things_happen();
  for (Way& way : unanswered) {
    if (doubt == Doubt::cut_off) way.world.underway.push_back({calls.front()});
    add(std::move(way));
  }

  return alternatives([&](const Way& way) {
    Value::List patterns;
    for (const Verdict& verdict : way.verdicts) {
      const std::span shown = calls.size() > 1 ? verdict.shown : std::span(&way.world.configuration, 1);
      patterns.push_back(pattern_for(calls[patterns.size()], verdict, shown));
    }
    if (patterns.size() > 1) return Value::Object{{"race", std::move(patterns)}};
    if (!patterns.empty()) return *patterns.front().if_object();
    return doubt == Doubt::cut_off ? Value::Object{{"cut_off", true}} : Value::Object();
  });
}

}  // namespace misstep
