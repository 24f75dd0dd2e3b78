#include "misstep/oracle/oracle.hpp"

#include <algorithm>

#include "agreement.hpp"
#include "deadlines.hpp"
#include "linearizer.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_possibilities = 512;

// An item counts as exercised where every order agrees on its cell, or has fired its timer.
void add_known_items(const Model& model, std::span<const Linearizer::Order> orders, std::size_t operations,
                     std::vector<ItemId>& taken) {
  for (const ItemId item : orders.front().fired) {
    if (std::ranges::all_of(orders,
                            [&](const auto& order) { return std::ranges::count(order.fired, item) > 0; })) {
      taken.push_back(item);
    }
  }
  for (std::size_t index = 0; index < operations; ++index) {
    const std::optional<ItemId> first = orders.front().progress[index].item;
    const auto in_same_cell = [&](const auto& order) {
      const std::optional<ItemId> item = order.progress[index].item;
      return item == first || (item && cell_of_item(model, *item) == cell_of_item(model, *first));
    };
    if (!first || !std::ranges::all_of(orders, in_same_cell)) continue;
    for (const auto& order : orders) {
      if (std::ranges::count(taken, *order.progress[index].item) == 0)
        taken.push_back(*order.progress[index].item);
    }
  }
}

}  // namespace

Oracle::Oracle(const Model& model, const Timing& timing, Instant created_from, Instant created_by)
    : model_(model), timing_(timing), linearizer_(std::make_unique<Linearizer>(model, timing)) {
  const Window created{clock_at(created_from), clock_at(created_by)};
  for (Configuration& start : start_configurations(model)) {
    Possibility& possibility =
        possibilities_.emplace_back(Possibility{std::move(start), {}, {}, created.earliest});
    for (const EntityId entity : possibility.configuration.states.ids()) {
      update_deadlines(model, timing, possibility, entity, {}, created);
    }
  }
}

Oracle::~Oracle() = default;

Duration Oracle::clock_at(Instant instant) const {
  if (!timing_.test_clock) return instant.time_since_epoch();
  const auto later =
      std::ranges::upper_bound(clock_moves_, instant, {}, &std::pair<Instant, Duration>::first);
  return later == clock_moves_.begin() ? Duration::zero() : std::prev(later)->second;
}

Window Oracle::window_of(const Operation& operation) const {
  Instant earliest = operation.sent;
  if (!operation.call && operation.reading.shows_entity()) earliest -= timing_.settle;
  if (timing_.test_clock) earliest -= timing_.slack;  // the target may take that long to notice a move
  return {clock_at(earliest), clock_at(operation.received)};
}

void Oracle::advance_clock(Duration move, Instant moved) {
  clock_moves_.emplace_back(moved, clock_at(moved) + move);
}

bool Oracle::has_overdue_timer() const {
  const Duration now = clock_at(Instant::max());
  return std::ranges::any_of(possibilities_, [&](const Possibility& possibility) {
    return std::ranges::any_of(possibility.deadlines,
                               [&](const auto& deadline) { return deadline.due.latest < now; });
  });
}

bool Oracle::may_have_changed(Instant from, Instant until) const {
  const auto is_due = [&](const auto& deadline) {
    return deadline.due.earliest <= clock_at(until) &&
           deadline.due.latest >= clock_at(timing_.test_clock ? from - timing_.slack : from);
  };
  const auto may_change = [&](const Possibility& possibility) {
    return !possibility.in_air.empty() || std::ranges::any_of(possibility.deadlines, is_due);
  };
  return std::ranges::any_of(possibilities_, may_change) || std::ranges::any_of(last_seen_, may_change);
}

// A read that could come from the recent past tells nothing about the present.
bool Oracle::is_stale(const Operation& read) {
  while (!past_.empty() && past_.front().until < read.sent - timing_.settle) past_.pop_front();
  return std::ranges::any_of(past_, [&](const Past& past) {
    return reading_mismatch(model_, read, past.configuration) == Mismatch::none;
  });
}

Verdict Oracle::judge(std::span<const Operation> operations) try {
  const Operation& first = operations.front();
  if (!first.call && first.reading.shows_entity() && is_stale(first)) return Verdict::consistent;

  std::array<TimedOperation, most_overlapping> answered;
  std::size_t count = 0;
  for (const Operation& operation : operations) {
    if (operation.is_answered()) {
      answered.at(count++) = {&operation, window_of(operation)};
      continue;
    }
    const auto is_full = [](const Possibility& possibility) {
      return possibility.in_air.size() == most_flights;
    };
    if (std::ranges::any_of(possibilities_, is_full)) return Verdict::inconclusive;
    for (Possibility& possibility : possibilities_)
      possibility.in_air.push_back({flights_.size(), nullptr, operation.nonce != Nonce::none});
    flights_.push_back({*operation.call, clock_at(operation.sent), operation.outcome == Outcome::broken_off,
                        operation.premises});
  }
  if (count == 0) return Verdict::consistent;

  linearizer_->search(possibilities_, std::span(answered).first(count), flights_);
  std::vector<Linearizer::Order>& orders = linearizer_->complete();
  if (linearizer_->landed_on(Effect::skip) || linearizer_->landed_on(Effect::unclear))
    return Verdict::unspecified;
  if (linearizer_->met_untrue_premise()) return Verdict::outdated;
  if (orders.empty()) return Verdict::diverged;
  if (orders.size() > most_possibilities) return Verdict::inconclusive;

  if (timing_.settle > Duration::zero() && (first.call || !flights_.empty() || !model_.timers.empty())) {
    const Instant until = std::ranges::max(operations | std::views::transform(&Operation::received));
    for (const Linearizer::Order& order : linearizer_->partial())
      past_.push_back({order.possibility.configuration, until});
  }
  add_known_items(model_, orders, count, taken_);
  if (first.call || first.reading.shows_entity()) {
    last_seen_.clear();
  } else if (last_seen_.empty() && !model_.timers.empty()) {
    last_seen_ = possibilities_;
  }
  possibilities_.clear();
  for (Linearizer::Order& order : orders) {
    const auto twin = std::ranges::find_if(possibilities_, [&](const Possibility& known) {
      return same_but_for_time(known, order.possibility);
    });
    if (twin == possibilities_.end()) {
      possibilities_.push_back(std::move(order.possibility));
    } else {
      widen_to_cover(*twin, order.possibility);
    }
  }
  return Verdict::consistent;
} catch (const TooManyChoices&) {
  return Verdict::inconclusive;
}

Verdict Oracle::pass_time(Instant now) {
  // A lagging read may yet show what is left behind here, which the past takes care of.
  const Operation glance{.sent = now, .received = now};
  return judge({&glance, 1});
}

void Oracle::search_all_outcomes(std::span<const Operation> operations) const {
  std::vector<TimedOperation> timed;
  timed.reserve(operations.size());
  for (const Operation& operation : operations) timed.push_back({&operation, window_of(operation), true});
  linearizer_->search(possibilities_, timed, flights_);
}

bool Oracle::may_be_outdated(std::span<const Operation> operations) const try {
  if (std::ranges::all_of(operations, &Premises::empty, &Operation::premises)) return false;
  search_all_outcomes(operations);
  return linearizer_->met_untrue_premise();
} catch (const TooManyChoices&) {
  return true;
}

bool Oracle::may_land_on(Effect effect, std::span<const Call> calls, Instant from, Instant until) const try {
  std::vector<Operation> operations;
  for (const Call& call : calls)
    operations.push_back({.entity = call.entity, .call = call, .sent = from, .received = until});
  search_all_outcomes(operations);
  return linearizer_->landed_on(effect);
} catch (const TooManyChoices&) {
  return true;
}

void Oracle::describe(Instant now, Situation& situation) {
  situation.configurations.clear();
  situation.calls_in_air = 0;
  for (const Possibility& possibility : possibilities_) {
    situation.configurations.push_back(&possibility.configuration);
    situation.calls_in_air = std::max(situation.calls_in_air, possibility.in_air.size());
  }
  situation.timers.clear();
  const auto from_now = [&](Duration due) {
    return scaled(due - clock_at(now), timing_.test_clock ? 1 : timing_.speed);
  };
  for (const auto& [entity, timer, due] : possibilities_.front().deadlines) {
    if (due != never_due)
      situation.timers.push_back({entity, timer, from_now(due.earliest), from_now(due.latest)});
  }
  situation.taken.swap(taken_);
  taken_.clear();
}

}  // namespace misstep
