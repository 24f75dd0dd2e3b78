#include "passes.hpp"

#include <algorithm>
#include <numeric>

namespace misstep {
namespace {

// Both with a shortest way across the gap, and, where that can be the same fault, with nothing in its place.
void add_cut(const Subject& subject, std::size_t from, std::size_t to, Candidates& candidates) {
  std::vector<std::size_t> kept(subject.steps.size() - (to - from));
  std::iota(kept.begin(), kept.end(), 0);
  for (std::size_t& index : std::span(kept).subspan(from)) index += to - from;
  if (auto bridged = subject.navigator.stitched(subject.steps, subject.route, kept))
    candidates.push_back(std::move(*bridged));
  Steps bare = spliced(subject.steps, from, to);
  const bool has_special = !is_plain(bare);
  // With variables, a bridge only restores values that may not matter, and neither may the state.
  const bool may_show_in_values =
      !subject.navigator.model().variables.empty() &&
      subject.navigator.route_of(bare).back().edge.effect == subject.route.back().edge.effect;
  if ((subject.loose && has_special) || may_show_in_values ||
      (!subject.explained && ends_alike(subject, bare)))
    candidates.push_back(std::move(bare));
}

}  // namespace

bool ends_alike(const Subject& subject, const Steps& candidate) {
  return !candidate.empty() &&
         subject.navigator.route_of(candidate).back().edge.item == subject.route.back().edge.item;
}

Steps spliced(const Steps& steps, std::size_t from, std::size_t to, std::span<const Step> instead) {
  Steps result(steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(from));
  result.insert(result.end(), instead.begin(), instead.end());
  result.insert(result.end(), steps.begin() + static_cast<std::ptrdiff_t>(to), steps.end());
  return result;
}

// To the failing step, or to a race, interrupt or wait, by a shortest way and with arguments chosen afresh.
Candidates go_straight_there(const Subject& subject) {
  constexpr std::size_t most_ways = 8;
  Candidates candidates;
  const std::size_t count = subject.steps.size();
  for (std::size_t index = count; index-- > 0;) {
    const Step& step = subject.steps[index];
    if (index + 1 < count && step.kind == Step::Kind::call) continue;
    if (!step.calls.empty()) {
      for (Steps& way : subject.navigator.ways_through(subject.route.front().from,
                                                       subject.route[index].edge.item, most_ways)) {
        const Call afresh = way.back().calls.front();
        way.back() = step;
        Steps& same = candidates.emplace_back(spliced(subject.steps, 0, index + 1, way));
        if (!subject.loose && !ends_alike(subject, same)) candidates.pop_back();
        std::ranges::replace(way.back().calls, step.calls.front(), afresh);
        candidates.push_back(spliced(subject.steps, 0, index + 1, way));
      }
    }
    add_cut(subject, 0, index, candidates);
  }
  std::ranges::stable_sort(candidates, {}, &Steps::size);
  return candidates;
}

Candidates make_steps_plain(const Subject& subject) {
  Candidates candidates;
  for (std::size_t index = 0; index < subject.steps.size(); ++index) {
    const Step& step = subject.steps[index];
    const auto offer = [&](const Steps& instead) {
      candidates.push_back(spliced(subject.steps, index, index + 1, instead));
    };
    if (step.kind == Step::Kind::call) continue;
    std::vector<std::size_t> order(step.calls.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t left_out = 0; step.calls.size() > 2 && left_out < step.calls.size(); ++left_out) {
      Step smaller = step;
      smaller.calls.erase(smaller.calls.begin() + static_cast<std::ptrdiff_t>(left_out));
      offer({smaller});
    }
    do {
      Steps in_turn;
      for (const std::size_t place : order) in_turn.push_back(Step::of(step.calls[place]));
      offer(in_turn);
    } while (order.size() < 4 && std::ranges::next_permutation(order).found);
    // Two waits, with what stands between them, as one.
    for (std::size_t later = index + 1; step.kind == Step::Kind::wait && later < subject.steps.size();
         ++later) {
      if (subject.steps[later].kind != Step::Kind::wait) continue;
      const Steps one{Step::wait(step.delay + subject.steps[later].delay)};
      candidates.push_back(spliced(subject.steps, index, later + 1, one));
      candidates.push_back(spliced(spliced(subject.steps, later, later + 1, one), index, index + 1));
      break;
    }
  }
  return candidates;
}

// Halves, quarters and so on down to single steps, which also bisects the count of a loop.
Candidates cut_stretches(const Subject& subject) {
  constexpr std::size_t most_steps_offered = 200'000;
  Candidates candidates;
  const std::size_t count = subject.steps.size() - 1;
  for (std::size_t size = (count + 1) / 2; size > 0; size = size == 1 ? 0 : (size + 1) / 2) {
    for (std::size_t from = 0; from < count && candidates.size() * count < most_steps_offered; from += size) {
      add_cut(subject, from, std::min(count, from + size), candidates);
    }
  }
  // What a last step showed, the read after the step before it may show as well.
  if (subject.loose) candidates.push_back(spliced(subject.steps, count, count + 1));
  return candidates;
}

// Every stretch that the model can cross in fewer steps, or that ends where it began.
Candidates cut_cycles(const Subject& subject) {
  constexpr std::size_t longest_subject = 40;
  Candidates candidates;
  const std::size_t count = subject.steps.size() - 1;
  for (std::size_t size = count; size > 1 && count <= longest_subject && !subject.explained; --size) {
    for (std::size_t from = 0; from + size <= count; ++from) {
      if (count <= 12 || subject.route[from].from == subject.route[from + size].from)
        add_cut(subject, from, from + size, candidates);
    }
  }
  return candidates;
}

// A step that needs a detour of its own may need none at another place in the sequence.
Candidates move_steps_up(const Subject& subject) {
  constexpr std::size_t longest_subject = 24;
  Candidates candidates;
  const std::size_t last = subject.steps.size() - 1;
  for (std::size_t first = 0; first < last && last <= longest_subject && !subject.explained; ++first) {
    const std::array alone{first, last};
    if (auto bridged = subject.navigator.stitched(subject.steps, subject.route, alone))
      candidates.push_back(std::move(*bridged));
    for (std::size_t second = first + 1; second < last; ++second) {
      if (subject.route[first].edge.to != subject.route[first].from &&
          subject.route[second].edge.to != subject.route[second].from)
        continue;
      const std::array swapped{second, first, last};
      if (auto bridged = subject.navigator.stitched(subject.steps, subject.route, swapped))
        candidates.push_back(std::move(*bridged));
    }
  }
  std::ranges::stable_sort(candidates, {}, &Steps::size);
  return candidates;
}

Candidates simplify_settings(const Subject& subject) {
  Candidates candidates;
  for (std::size_t index = 0; index < subject.steps.size(); ++index) {
    const Step& step = subject.steps[index];
    if (step.reset) candidates.emplace_back(subject.steps)[index].reset = false;
    if (!step.calls.empty() && step.delay > Duration::zero())
      candidates.emplace_back(subject.steps)[index].delay = {};
  }
  return candidates;
}

}  // namespace misstep
