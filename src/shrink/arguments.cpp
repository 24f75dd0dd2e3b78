#include "arguments.hpp"

#include <algorithm>

#include <rapidcheck.h>

namespace misstep {
namespace {

struct Amount {
  std::size_t step;
  std::size_t call;
  std::size_t place;  // among the call's arguments
  EventId event;
  IntegerRange range;
  std::int64_t value;

  void set(Steps& steps, std::int64_t to) const { steps[step].calls[call].arguments[place] = to; }
  std::int64_t simplest() const { return std::clamp<std::int64_t>(0, range.low, range.high); }
};

std::vector<Amount> amounts_in(const Subject& subject) {
  std::vector<Amount> amounts;
  for (std::size_t step = 0; step < subject.steps.size(); ++step) {
    const std::vector<Call>& calls = subject.steps[step].calls;
    for (std::size_t call = 0; call < calls.size(); ++call) {
      const EventId event = calls[call].event;
      const std::vector<Argument>& arguments = subject.navigator.model().events[event].arguments;
      for (std::size_t place = 0; place < arguments.size(); ++place) {
        if (const auto* range = std::get_if<IntegerRange>(&arguments[place].domain))
          amounts.push_back({step, call, place, event, *range, *calls[call].arguments[place].if_integer()});
      }
    }
  }
  return amounts;
}

// Each of `amounts` that is like `dropped` takes as much of it as its range allows.
Steps with_amount_spread(Steps steps, const Amount& dropped, std::span<const Amount> amounts) {
  std::int64_t left = dropped.value;
  for (const Amount& other : amounts) {
    if (other.step == dropped.step || other.event != dropped.event || other.place != dropped.place ||
        other.value < 0)
      continue;
    const std::int64_t taken = std::min(left, other.range.high - other.value);
    other.set(steps, other.value + taken);
    left -= taken;
  }
  return left == dropped.value ? Steps() : spliced(steps, dropped.step, dropped.step + 1);
}

}  // namespace

Candidates merge_amounts(const Subject& subject) {
  constexpr std::size_t longest_subject = 40;
  if (subject.steps.size() > longest_subject) return {};
  Candidates candidates;
  std::vector<Amount> takers = amounts_in(subject);
  for (const Amount& dropped : amounts_in(subject)) {
    if (dropped.value <= 0 || dropped.step + 1 == subject.steps.size() ||
        subject.steps[dropped.step].kind != Step::Kind::call)
      continue;
    // What pays in is best moved to the front, and what takes out to the back.
    for (int turn = 0; turn < 2; ++turn, std::ranges::reverse(takers)) {
      Steps candidate = with_amount_spread(subject.steps, dropped, takers);
      if (ends_alike(subject, candidate)) candidates.push_back(std::move(candidate));
    }
    // A larger amount may need more of what other events provide.
    Steps generous = subject.steps;
    for (const Amount& other : takers) {
      if (other.event != dropped.event) other.set(generous, other.range.high);
    }
    generous = with_amount_spread(std::move(generous), dropped, takers);
    if (ends_alike(subject, generous)) candidates.push_back(std::move(generous));
  }
  return candidates;
}

Candidates lower_arguments(const Subject& subject) {
  constexpr std::size_t most_candidates = 400;
  Candidates candidates;
  std::vector<Amount> amounts = amounts_in(subject);
  std::ranges::stable_sort(amounts, std::greater{}, &Amount::step);
  for (const Amount& amount : amounts) {
    const Call& call = subject.steps[amount.step].calls[amount.call];
    auto lower = rc::shrink::towards(amount.value, amount.simplest());
    for (auto value = lower.next(); value && candidates.size() < most_candidates; value = lower.next()) {
      Steps candidate = subject.steps;
      Call lowered = call;
      lowered.arguments[amount.place] = *value;
      std::ranges::replace(candidate[amount.step].calls, call, lowered);
      if (ends_alike(subject, candidate)) candidates.push_back(std::move(candidate));
    }
  }
  return candidates;
}

Candidates lower_arguments_together(const Subject& subject) {
  std::vector<Amount> amounts = amounts_in(subject);
  std::erase_if(amounts, [](const Amount& amount) { return amount.value <= amount.simplest(); });
  if (amounts.size() < 2) return {};
  const auto room = [](const Amount& amount) { return amount.value - amount.simplest(); };
  Candidates candidates;
  for (std::int64_t less = room(std::ranges::min(amounts, {}, room)); less > 0; less /= 2) {
    Steps candidate = subject.steps;
    for (const Amount& amount : amounts) amount.set(candidate, amount.value - less);
    if (ends_alike(subject, candidate)) candidates.push_back(std::move(candidate));
  }
  return candidates;
}

}  // namespace misstep
