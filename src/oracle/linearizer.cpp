#include "linearizer.hpp"

#include <algorithm>

#include "agreement.hpp"
#include "deadlines.hpp"

namespace misstep {
namespace {

bool has_then(const Successor& way) {
  return way.transition != nullptr && !way.transition->then.empty();
}

}  // namespace

void Linearizer::search(std::span<const Possibility> from, std::span<const TimedOperation> operations,
                        std::span<const Flight> flights) {
  operations_ = operations;
  flights_ = flights;
  partial_.clear();
  fresh_.clear();
  complete_.clear();
  landed_on_skip_ = landed_on_unclear_ = met_untrue_premise_ = false;

  std::array<Progress, most_overlapping> progress;
  for (std::size_t index = 0; index < operations.size(); ++index) {
    const Operation& operation = *operations[index].operation;
    progress.at(index) = {.applied = !operation.call,
                          .read = operation.call && !operation.reading.shows_entity()};
  }
  for (const Possibility& possibility : from) add({possibility, progress, {}});
  for (std::size_t next = 0;; ++next) {
    for (Order& order : fresh_) partial_.add(std::move(order));
    fresh_.clear();
    if (next == partial().size()) return;
    expand(partial()[next]);
  }
}

// What may happen after the last operation is left to the next search, which starts from the same floor.
void Linearizer::add(Order order) {
  if (std::ranges::all_of(std::span(order.progress).first(operations_.size()), &Progress::done)) {
    complete_.add(std::move(order));
  } else {
    fresh_.push_back(std::move(order));
  }
}

void Linearizer::expand(const Order& order) {
  for (std::size_t index = 0; index < operations_.size(); ++index) {
    const Progress& progress = order.progress[index];
    const std::optional<Window> when = window_for(order, operations_[index].window.earliest);
    if (progress.done() || !when) continue;
    const Operation& operation = *operations_[index].operation;
    if (!progress.applied || !operation.call) check_premises(operation.premises, order);
    if (!progress.applied) apply_call(order, index, *when);
    if (progress.begun != nullptr) finish_call(order, index, *when);
    if (!progress.read && may_read(order, index)) apply_read(order, index, *when);
  }
  const Possibility& possibility = order.possibility;
  for (std::size_t index = 0; index < possibility.deadlines.size(); ++index) {
    if (const auto when = window_for(order, possibility.deadlines[index].due.earliest))
      fire_timer(order, index, *when);
  }
  for (std::size_t index = 0; index < possibility.in_air.size(); ++index) {
    const Duration sent = flights_[possibility.in_air[index].flight].sent;
    if (const auto when = window_for(order, sent)) land_flight(order, index, *when);
  }
}

// The next thing happens before any open operation has ended, and before any timer is overdue.
std::optional<Window> Linearizer::window_for(const Order& order, Duration earliest) const {
  Window window{std::max(earliest, order.possibility.floor), Duration::max()};
  for (std::size_t index = 0; index < operations_.size(); ++index) {
    if (!order.progress[index].done())
      window.latest = std::min(window.latest, operations_[index].window.latest);
  }
  for (const auto& deadline : order.possibility.deadlines)
    window.latest = std::min(window.latest, deadline.due.latest);
  return window.earliest <= window.latest ? std::optional(window) : std::nullopt;
}

// A reply shows the entity at its call's effect or later, since servers often read again after they commit.
// A refusal may also show it earlier: the server read, lost a race to write, and answered with what it had
// read.
bool Linearizer::may_read(const Order& order, std::size_t index) const {
  const Progress& progress = order.progress[index];
  if (progress.applied) return progress.begun == nullptr;
  return operations_[index].operation->outcome == Outcome::refused &&
         (operations_.size() > 1 || !flights_.empty());
}

// A test clock stands still during a call, even while timers that it made due are still to be noticed.
Window Linearizer::start_of_timers(std::size_t index, const Window& when) const {
  const Duration now = operations_[index].window.latest;
  return timing_.test_clock ? Window{now, now} : when;
}

// What happens by itself may count its timers from the test clock's present time, even while others are
// overdue.
Window Linearizer::until_noticed(const Window& when) const {
  return {when.earliest, timing_.test_clock ? operations_.front().window.latest : when.latest};
}

bool Linearizer::is_specified(const Successor& way) {
  landed_on_skip_ = landed_on_skip_ || way.effect() == Effect::skip;
  landed_on_unclear_ = landed_on_unclear_ || way.effect() == Effect::unclear;
  return way.effect() == Effect::accept || way.effect() == Effect::refuse;
}

void Linearizer::check_premises(const Premises& premises, const Order& order) {
  met_untrue_premise_ = met_untrue_premise_ || !are_certain(premises, order.possibility.configuration);
}

Linearizer::Order Linearizer::moved(const Order& order, Successor& way, EntityId entity,
                                    const Window& when) const {
  const Possibility& before = order.possibility;
  Order next{
      {std::move(way.next), before.deadlines, before.in_air, when.earliest}, order.progress, order.fired};
  if (way.transition != nullptr)
    update_deadlines(model_, timing_, next.possibility, entity, way.transition->restarts, when);
  return next;
}

void Linearizer::apply_call(const Order& order, std::size_t index, const Window& when) {
  const Operation& operation = *operations_[index].operation;
  const Configuration& from = order.possibility.configuration;
  for (Successor& way : successors(model_, from, *operation.call)) {
    if (!is_specified(way)) continue;
    const bool agrees = has_then(way) ? operation.outcome == Outcome::refused || output_agrees(operation, way)
                                      : reply_mismatch(operation, way) == Mismatch::none;
    if (!agrees && !operations_[index].any_outcome) continue;
    Order next = moved(order, way, operation.entity, start_of_timers(index, when));
    next.possibility.floor = when.earliest;
    Progress& progress = next.progress[index];
    progress.applied = true;
    progress.begun = has_then(way) ? way.transition : nullptr;
    progress.item = way.transition != nullptr
                        ? item_of(model_, *way.transition)
                        : refusal_item(model_, from.states[operation.entity], operation.call->event);
    add_after_call(std::move(next), index);
  }
  if (may_echo(order, operation)) {
    Order echo = order;
    echo.progress[index] = {.applied = true, .read = true};
    add(std::move(echo));
  }
}

// A system can repeat only the answer to a call that has reached it. But it may turn the key away while it is
// still at work on that call.
bool Linearizer::may_echo(const Order& order, const Operation& operation) const {
  if (operation.nonce != Nonce::reused) return false;
  if (operation.outcome == Outcome::refused) return true;
  for (std::size_t number = flights_.size(); number-- > 0;) {
    if (flights_[number].call != *operation.call) continue;
    return std::ranges::count(order.possibility.in_air, Possibility::InAir{number, nullptr, true}) == 0;
  }
  return false;
}

// Where something else moved the entity meanwhile, an ending with no `to` may also leave it where it now is.
std::vector<Successor> Linearizer::endings_of(const Transition& begun, const Call& call,
                                              const Configuration& from) const {
  std::vector<Successor> ways = successors(model_, from, call, begun.then);
  const StateId state = from.states[call.entity];
  for (std::size_t index = ways.size(); index-- > 0 && state != begun.to;) {
    if (ways[index].next.states[call.entity] != begun.to) continue;
    ways.push_back(ways[index]);
    ways.back().next.states[call.entity] = state;
  }
  return ways;
}

void Linearizer::finish_call(const Order& order, std::size_t index, const Window& when) {
  const Operation& operation = *operations_[index].operation;
  const Transition& begun = *order.progress[index].begun;
  const Configuration& from = order.possibility.configuration;
  // Where something else moved the entity meanwhile, the model does not say how the slow call ends.
  const bool overtaken = from.states[operation.entity] != begun.to;
  for (Successor& way : endings_of(begun, *operation.call, from)) {
    if (!is_specified(way)) continue;
    const bool agrees = way.transition != nullptr ? reply_mismatch(operation, way) == Mismatch::none
                                                  : operation.outcome == Outcome::accepted;
    if (!agrees && !overtaken && !operations_[index].any_outcome) continue;
    Order next = moved(order, way, operation.entity, start_of_timers(index, when));
    next.possibility.floor = when.earliest;
    next.progress[index].begun = nullptr;
    add_after_call(std::move(next), index);
  }
  if (overtaken) {
    Order next = order;
    next.progress[index].begun = nullptr;
    add(std::move(next));
  }
}

// A read that agrees at once need not be tried later as well: that would only rule out more.
void Linearizer::add_after_call(Order order, std::size_t index) {
  Progress& progress = order.progress[index];
  const Configuration& configuration = order.possibility.configuration;
  if (progress.begun == nullptr && configuration.unsettled.empty() &&
      reading_mismatch(model_, *operations_[index].operation, configuration) == Mismatch::none) {
    progress.read = true;
  }
  add(std::move(order));
}

void Linearizer::apply_read(const Order& order, std::size_t index, const Window& when) {
  const Operation& operation = *operations_[index].operation;
  if (reading_mismatch(model_, operation, order.possibility.configuration) != Mismatch::none) return;
  Order next = order;
  settle_by(model_, operation, next.possibility.configuration);
  next.possibility.floor = when.earliest;
  next.progress[index].read = true;
  add(std::move(next));
}

void Linearizer::fire_timer(const Order& order, std::size_t index, const Window& when) {
  const Configuration& from = order.possibility.configuration;
  const auto [entity, timer, due] = order.possibility.deadlines[index];
  Order run_out = order;
  run_out.possibility.deadlines[index].due = never_due;
  const auto& timers = model_.states[from.states[entity]].timers;
  for (Successor& way :
       successors(model_, from, entity, *std::ranges::find(timers, timer, &StateTimer::timer))) {
    if (!is_specified(way)) continue;
    Order next = moved(run_out, way, entity, until_noticed(when));
    if (way.transition != nullptr) next.fired.push_back(item_of(model_, *way.transition));
    add(std::move(next));
  }
}

void Linearizer::land_flight(const Order& order, std::size_t index, const Window& when) {
  const Possibility::InAir& pending = order.possibility.in_air[index];
  const Flight& flight = flights_[pending.flight];
  const Configuration& from = order.possibility.configuration;
  const auto land = [&](Successor& way, bool first_half) {
    if (!is_specified(way)) return;
    // To land and change nothing is no different from never landing, unless a retry is given the same answer.
    const bool restarts = way.transition != nullptr && !way.transition->restarts.empty();
    if (!first_half && way.next == from && !restarts && !pending.has_nonce) return;
    Order next = moved(order, way, flight.call.entity, until_noticed(when));
    auto& in_air = next.possibility.in_air;
    if (first_half) {
      in_air[index].begun = way.transition;
    } else {
      in_air.erase(in_air.begin() + static_cast<std::ptrdiff_t>(index));
    }
    add(std::move(next));
  };
  if (pending.begun != nullptr) {
    for (Successor& way : endings_of(*pending.begun, flight.call, from)) land(way, false);
    return;
  }
  check_premises(flight.premises, order);
  for (Successor& way : successors(model_, from, flight.call)) {
    if (flight.broken_off && way.transition != nullptr && !way.transition->interrupted.empty()) {
      for (Successor& part : successors(model_, from, flight.call, way.transition->interrupted))
        land(part, false);
    }
    land(way, has_then(way));
  }
}

}  // namespace misstep
