#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "agreement.hpp"
#include "deadlines.hpp"
#include "linearizer.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"
#include "misstep/oracle/oracle.hpp"

// Puts a divergence into words. Nothing here decides whether there is one.
namespace misstep {
namespace {

std::string shown(const Value& value) {
  constexpr std::size_t most_bytes = 64 << 10;  // a secret that is cut short can no longer be masked
  return value.is_null() ? "missing" : shortened(to_yaml_line(value), most_bytes);
}

std::string actual_text(const Model& model, const Operation& operation) {
  std::vector<std::string> parts;
  if (operation.call) {
    parts.emplace_back(operation.outcome == Outcome::accepted ? "accepted"
                       : operation.is_answered()              ? "refused"
                                                              : "no verdict");
  }
  const Reading& reading = operation.reading;
  if (reading.output && !reading.output->is_null()) parts.push_back("output " + shown(*reading.output));
  if (reading.state)
    parts.push_back("state " +
                    (reading.state->if_text() != nullptr ? to_text(*reading.state) : shown(*reading.state)));
  for (const auto& [variable, value] : reading.variables)
    parts.push_back(model.variables[variable].name + " " + shown(value));
  return joined(parts, ", ");
}

// What the model says, of the things that the reply shows.
std::string expected_text(const Model& model, const Operation& operation, const Successor& way) {
  std::vector<std::string> parts;
  if (operation.call) parts.emplace_back(way.effect() == Effect::accept ? "accepted" : "refused");
  std::vector<std::string> outputs;
  outputs.reserve(way.outputs.size());
  for (const Value& output : way.outputs) outputs.push_back(shown(output));
  if (operation.reading.output && !outputs.empty()) parts.push_back("output " + joined(outputs, " or "));
  if (operation.reading.state)
    parts.push_back("state " + model.states[way.next.states[operation.entity]].name);
  for (const auto& [variable, value] : operation.reading.variables) {
    const std::size_t position = position_of(model, operation.entity, variable);
    const auto open = std::ranges::find(way.next.unsettled, position, &Configuration::Unsettled::position);
    parts.push_back(model.variables[variable].name + " " +
                    (open == way.next.unsettled.end()
                         ? shown(way.next.values[position])
                         : fmt::format("{}..{}", open->range.low, open->range.high)));
  }
  return joined(parts, ", ");
}

// How an operation may end when nothing overlaps it.
std::vector<Successor> endings(const Model& model, const Configuration& from, const Operation& operation) {
  if (!operation.call) return {{nullptr, from, {}}};
  std::vector<Successor> all;
  for (Successor& way : successors(model, from, *operation.call)) {
    if (way.transition == nullptr || way.transition->then.empty()) {
      all.push_back(std::move(way));
      continue;
    }
    for (Successor& end : successors(model, way.next, *operation.call, way.transition->then)) {
      all.push_back({end.transition != nullptr ? end.transition : way.transition, std::move(end.next),
                     end.outputs.empty() ? way.outputs : end.outputs});
    }
  }
  return all;
}

Mismatch mismatch_of(const Model& model, const Operation& operation, const Successor& way) {
  if (!operation.is_answered()) return Mismatch::none;
  const Mismatch reply = operation.call ? reply_mismatch(operation, way) : Mismatch::none;
  return reply != Mismatch::none ? reply : reading_mismatch(model, operation, way.next);
}

FaultKind kind_of(Mismatch mismatch, const Operation& operation) {
  const bool refused = operation.call && operation.outcome == Outcome::refused;
  if (mismatch == Mismatch::outcome) return refused ? FaultKind::refused_valid : FaultKind::accepted_invalid;
  if (mismatch == Mismatch::output) return FaultKind::wrong_output;
  if (refused) return FaultKind::refusal_changed_state;
  return mismatch == Mismatch::value ? FaultKind::wrong_value : FaultKind::wrong_state;
}

// Blames the way that comes closest to what happened.
Failure explain_alone(const Model& model, std::span<const Configuration> before, const Operation& operation) {
  constexpr std::size_t most_listed = 4;
  Failure failure{.actual = actual_text(model, operation)};
  std::vector<std::string> allowed;
  std::optional<Mismatch> closest;
  for (const Configuration& from : before) {
    for (const Successor& way : endings(model, from, operation)) {
      const std::string text = expected_text(model, operation, way);
      if (allowed.size() < most_listed && std::ranges::count(allowed, text) == 0) allowed.push_back(text);
      const Mismatch mismatch = mismatch_of(model, operation, way);
      if (closest && mismatch <= *closest) continue;
      closest = mismatch;
      const StateId state = from.states[operation.entity];
      failure.signature = {kind_of(mismatch, operation), state};
      failure.location = way.transition != nullptr ? way.transition->location : model.states[state].location;
      if (!operation.call) continue;
      failure.signature.event = operation.call->event;
      const auto cell = model.cell(state, operation.call->event);
      if (way.transition == nullptr && !cell.empty())
        failure.location = model.transitions[cell.front()].location;
    }
  }
  failure.expected = joined(allowed, "; or ");
  return failure;
}

// Why the calls cannot have taken effect in this order.
std::string objection_to(const Model& model, Configuration now, std::span<const Operation> operations,
                         std::span<const std::size_t> order) try {
  for (const std::size_t index : order) {
    const Operation& operation = operations[index];
    std::vector<Successor> ways = endings(model, now, operation);
    const Successor& way = *std::ranges::max_element(
        ways, {}, [&](const Successor& each) { return mismatch_of(model, operation, each); });
    if (mismatch_of(model, operation, way) < Mismatch::state) {
      return fmt::format("in {}, call {} should give \"{}\", but gave \"{}\"",
                         model.states[now.states[operation.entity]].name, index + 1,
                         expected_text(model, operation, way), actual_text(model, operation));
    }
    now = way.next;
  }
  return "the verdicts fit, but not the times of the calls, or what their replies showed";
} catch (const TooManyChoices&) {
  return "the times of the calls rule it out";  // or the search would have met the same bound
}

void explain_race(const Model& model, const Configuration& before, std::span<const Operation> operations,
                  Failure& failure) {
  std::vector<std::string> results;
  for (const Operation& operation : operations) {
    results.push_back(fmt::format("call {}, {}: {}", results.size() + 1, describe(model, *operation.call),
                                  actual_text(model, operation)));
  }
  failure.signature.kind = FaultKind::not_linearizable;
  failure.expected = "the replies of some order of these calls, taken one at a time";
  failure.actual = joined(results, "; ");
  std::vector<std::size_t> order(operations.size());
  std::iota(order.begin(), order.end(), 0);
  do {
    std::vector<std::string> numbers;
    numbers.reserve(order.size());
    for (const std::size_t index : order) numbers.push_back(std::to_string(index + 1));
    failure.reasons.push_back(joined(numbers, " then ") + ": " +
                              objection_to(model, before, operations, order));
  } while (std::ranges::next_permutation(order).found);
}

// The system may never have been in the state that a timer should have led to.
void name_fired_timer(const Model& model, const Possibility& last_read, EntityId entity, Failure& failure) {
  const StateId from = last_read.configuration.states[entity];
  if (from == failure.signature.state) return;
  const auto fires_at = [&](const auto& deadline) {
    return deadline.entity == entity ? deadline.due.latest : Duration::max();
  };
  const auto first = std::ranges::min_element(last_read.deadlines, {}, fires_at);
  if (first == last_read.deadlines.end() || first->entity != entity) return;
  const Timer& timer = model.timers[first->timer];
  failure.location = timer.location;
  failure.reasons.push_back(fmt::format("the entity was last seen in '{}', where '{}' was due",
                                        model.states[from].name, timer.name));
}

}  // namespace

bool Oracle::explains(std::span<const Possibility> from, const Operation& operation) const try {
  const TimedOperation timed{&operation, window_of(operation)};
  linearizer_->search(from, {&timed, 1}, flights_);
  return !linearizer_->complete().empty();
} catch (const TooManyChoices&) {
  return false;
}

// A timer is to blame where moving its deadline alone would explain everything.
bool Oracle::blame_timer(std::span<const Possibility> from, const Operation& operation,
                         Failure& failure) const {
  for (const Possibility& possibility : from) {
    for (std::size_t index = 0; index < possibility.deadlines.size(); ++index) {
      for (const FaultKind kind : {FaultKind::timer_late, FaultKind::timer_early}) {
        Possibility loosened = possibility;
        auto& [entity, timer, due] = loosened.deadlines[index];
        if (due == never_due) continue;
        due = kind == FaultKind::timer_late ? Window{due.earliest, Duration::max()}
                                            : Window{Duration::min(), due.latest};
        if (!explains({&loosened, 1}, operation)) continue;
        failure.signature = {kind, possibility.configuration.states[entity], std::nullopt, timer};
        failure.location = model_.timers[timer].location;
        return true;
      }
    }
  }
  return false;
}

Failure Oracle::explain(std::span<const Operation> operations, bool waited) const {
  const auto first = std::ranges::find_if(operations, &Operation::is_answered);
  const Operation glance{.sent = first->sent, .received = first->received};
  std::vector<Configuration> before;
  if (explains(possibilities_, glance)) {
    for (const auto& order : linearizer_->complete()) before.push_back(order.possibility.configuration);
  } else {
    before.push_back(possibilities_.front().configuration);
  }
  Failure failure = explain_alone(model_, before, *first);
  if (operations.size() > 1) {
    explain_race(model_, before.front(), operations, failure);
    return failure;
  }

  // A reply may show that a timer has not fired after all, though it was taken to have.
  const StateId state = failure.signature.state;
  const bool is_timer =
      waited && (blame_timer(possibilities_, *first, failure) || blame_timer(last_seen_, *first, failure));
  if (is_timer && first->call) {
    failure.reasons.push_back(fmt::format("or the timer is right, and '{}' goes wrong in '{}'",
                                          model_.events[first->call->event].name, model_.states[state].name));
  }
  if (waited && !is_timer && !first->call) {
    const Possibility& last_read = (last_seen_.empty() ? possibilities_ : last_seen_).front();
    name_fired_timer(model_, last_read, first->entity, failure);
  }
  return failure;
}

}  // namespace misstep
