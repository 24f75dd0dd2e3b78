#include "suspects.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "misstep/core/hash.hpp"
#include "odds.hpp"

namespace misstep {
namespace {

using Trait = Act::Trait;
using LikelyFilters = std::vector<LikelyFilter>;

// Goes through the explanations that a failure suggests, and keeps those that fit all the evidence.
class Roundup {
 public:
  Roundup(Repertoire& repertoire, const Visibility& visibility, std::span<const Observation> evidence,
          const Walk& failure)
      : reasoner_(repertoire, visibility),
        visibility_(visibility),
        odds_(repertoire.model()),
        evidence_(evidence),
        failure_(failure) {
    sort_out_causes();
  }

  std::vector<Suspect> suspects(FaultKind kind) && {
    const LikelyFilters targets = odds_.as_target(*failure_.back());
    for (const LikelyFilter& target : targets) {
      const auto misses_it = [&](const Observation& run) {
        return run.failed && !target.filter.matches(*run.walk.back());
      };
      if (std::ranges::any_of(evidence_, misses_it)) continue;
      add_single_causes(target);
      add_last_steps({.target = target.filter}, target.odds, lead_up());
      add_two_causes(target);
      add_subsequences(target);
    }
    if (visibility_.delayed && kind != FaultKind::error) add_strays();
    return std::move(suspects_);
  }

 private:
  static constexpr std::uint32_t longest_period = 64;

  std::span<const Act* const> lead_up() const { return std::span(failure_).first(failure_.size() - 1); }

  // A cause must come in every failure, and what is said to be lacking in none.
  void sort_out_causes() {
    struct Seen {
      double odds = 0;
      std::size_t failures = 0;
      const Observation* last_in = nullptr;
    };
    std::map<Filter, Seen> all;
    std::size_t failures = 0;
    for (const Observation& run : evidence_) {
      failures += run.failed ? 1 : 0;
      std::set<std::uint32_t> items;
      for (const Act* act : std::span(run.walk).first(run.walk.size() - 1)) {
        if (!items.insert((*act)[Trait::item]).second) continue;
        for (const auto& [filter, odds] : odds_.as_cause(*act)) {
          Seen& seen = all.try_emplace(filter, odds).first->second;
          if (std::exchange(seen.last_in, &run) != &run && run.failed) ++seen.failures;
        }
      }
    }
    for (const auto& [filter, seen] : all) {
      if (seen.failures == failures) causes_.push_back({filter, seen.odds});
      if (seen.failures == 0) absent_.push_back({filter, seen.odds});
      if (filter.trait != Trait::from_state) seen_.push_back({filter, seen.odds});
    }
  }

  // One that aims at many cells may spare a few, and is the less likely for each.
  void add(Explanation explanation, double odds) {
    const bool may_spare = !explanation.target.is_one_cell() && !explanation.astray;
    while (const std::optional<Misfit> misfit = misfit_of(reasoner_, explanation, evidence_)) {
      if (!may_spare || misfit->passed == nullptr || explanation.spared.size() == Explanation::most_spared)
        return;
      odds *= explanation.spared.empty() ? Odds::sparing_one : Odds::sparing_another;
      explanation.spared.push_back(misfit->passed->edge->item);
    }
    suspects_.push_back({explanation, odds * Odds::of(explanation.kind)});
  }

  void add_with_times(const Explanation& explanation, double odds) {
    add(explanation, odds * Odds::of_times(explanation, explanation.times, explanation.times));
  }

  // The thresholds that fit are a range, which ends with what the failures reached.
  void add_thresholds(Explanation explanation, double odds) {
    std::uint32_t high = UINT32_MAX;
    for (const Observation& run : evidence_ | std::views::reverse) {
      if (run.failed && high > 0) high = std::min(high, Reasoner::most_times(explanation, run.walk));
    }
    const auto is_too_low = [&](std::uint32_t times) {
      explanation.times = times;
      return misfit_of(reasoner_, explanation, evidence_).has_value();
    };
    if (high == 0) return;
    if (is_too_low(high)) {
      const bool may_spare =
          high == 1 && explanation.kind == Explanation::Kind::count && !explanation.target.is_one_cell();
      if (may_spare) add_with_times(explanation, odds);
      return;
    }
    const std::uint32_t low = *std::ranges::partition_point(std::views::iota(1U, high + 1), is_too_low);
    for (std::uint32_t from = low; from <= high; from = explanation.times + 1) {
      explanation.times = std::min(high, from + (from - low) / 6);
      suspects_.push_back({explanation, odds * Odds::of(explanation.kind) *
                                            Odds::of_times(explanation, from, explanation.times)});
    }
  }

  void add_single_causes(const LikelyFilter& target) {
    using enum Explanation::Kind;
    constexpr double counts_itself = 0.4;
    add({always, target.filter}, target.odds * Odds::of_always(target.filter, *failure_.back()));
    for (const std::uint32_t times : {1, 2, 3, 4})
      add_with_times({again, target.filter, {}, times}, target.odds);
    if (!target.filter.is_one_cell()) add({echo, target.filter}, target.odds);
    for (const auto& [filter, odds] : absent_) add({lacking, target.filter, {filter}}, target.odds * odds);

    for (const Filter& counted : {Filter{Trait::event, Act::accepted}, Filter{Trait::event, Act::refused},
                                  Filter{Trait::to_state, Act::moves}})
      add_thresholds({variety, target.filter, {counted}}, target.odds * 0.1);

    for (const auto& [cause, its_odds] : causes_) {
      const double odds = target.odds * (its_odds + (cause == target.filter ? counts_itself : 0));
      add_counts(target.filter, cause, odds);
      add_distances({.target = target.filter, .causes = {cause}}, odds);
      // Where only one sort of step is heeded, the cause is among them.
      const Act::Marks sort = cause.marks == Act::refused ? Act::refused : Act::accepted;
      if (cause.trait != Trait::none && cause.marks != Act::stays &&
          (cause.marks != Act::either || cause.trait == Trait::item))
        add_distances({.target = target.filter, .causes = {cause}, .heeded = sort},
                      odds * Odds::of_heeding(sort));
    }
  }

  void add_counts(const Filter& target, const Filter& cause, double odds) {
    using enum Explanation::Kind;
    add_thresholds({count, target, {cause}}, odds);
    const auto times = static_cast<std::uint32_t>(
        std::ranges::count_if(lead_up(), [&](const Act* act) { return cause.matches(*act); }));
    add_with_times({exactly, target, {cause}, times}, odds);
    for (std::uint32_t period = 2; period <= std::min(times + 1, longest_period); ++period) {
      if ((times + 1) % period == 0) add_with_times({periodic, target, {cause}, period}, odds * 2);
      if (times % period == 0) add_with_times({multiple, target, {cause}, period}, odds / 2);
    }
  }

  // Those that go by how long ago the one cause of `base` came.
  void add_distances(const Explanation& base, double odds) {
    using enum Explanation::Kind;
    constexpr std::uint32_t longest_memory = 8;
    const auto as = [&](Explanation::Kind kind, std::uint32_t times = 0) {
      return Explanation{kind, base.target, base.causes, times, base.heeded};
    };
    const Filter& cause = base.causes.front();
    std::uint32_t since = 0;
    for (const Act* act : lead_up() | std::views::reverse) {
      if (act->has(base.heeded) && cause.matches(*act)) break;
      since += act->has(base.heeded) ? 1 : 0;
    }
    // Few steps can come first, or just before, so each of those is the likelier.
    const double near_odds = cause.trait == Trait::item ? odds * odds_.states() / 2 : odds;
    add(as(opening), near_odds);
    if (base.target.trait == Trait::item) add_thresholds(as(stale), odds);
    if (since > 0 && since < longest_period) add_with_times(as(due, since + 1), odds);
    if (since == 0) add_thresholds(as(streak), odds);
    for (std::uint32_t within = std::max(2U, since + 1); within <= longest_memory; ++within)
      add_with_times(as(recent, within), near_odds / 2);
  }

  void add_last_steps(const Explanation& base, double odds, std::span<const Act* const> steps) {
    using enum Explanation::Kind;
    struct Pattern {
      Act::Marks heeded;
      Trait trait;
      double share;
      double choices;  // for each step
    };
    const bool is_cell = base.target.is_one_cell();
    const double arrows = is_cell ? odds_.arrows_a_state() : odds_.arrows_a_state() * odds_.states();
    for (const Pattern& pattern :
         {Pattern{Act::accepted, Trait::item, 1.07, arrows},
          Pattern{Act::accepted, Trait::event, is_cell ? 0.14 : 0.86, odds_.events()},
          Pattern{Act::accepted, Trait::from_state, 0.21, arrows},
          Pattern{Act::either, Trait::item, 0.8, odds_.events() * arrows / odds_.arrows_a_state()},
          Pattern{Act::either, Trait::event, is_cell ? 0.2 : 0.6, odds_.events()}}) {
      Explanation explanation = base;
      explanation.kind = run;
      explanation.heeded = pattern.heeded;
      double its_odds = odds * pattern.share;
      for (const Act* act : steps | std::views::reverse) {
        if (!act->has(pattern.heeded)) continue;
        if (explanation.causes.size() == Explanation::Causes::capacity()) break;
        // The first step named says where the others are.
        const bool is_placed = !explanation.causes.empty() && pattern.trait != Trait::event && !is_cell;
        its_odds *= 0.5 / (is_placed ? pattern.choices / odds_.states() : pattern.choices);
        explanation.causes.insert(explanation.causes.begin(), Filter::like(*act, pattern.trait));
        add(explanation, its_odds);
      }
    }
  }

  // Calls `take` with each pair and its odds; where there are too many, with a sample that stands for all.
  void for_pairs(const LikelyFilters& firsts, const LikelyFilters& seconds, const auto& take) const {
    constexpr std::size_t most_pairs = 1500;
    const std::size_t pairs = firsts.size() * seconds.size();
    const std::size_t stride = 1 + pairs / most_pairs;
    for (std::size_t from = 0; from < pairs; from += stride) {
      const std::size_t pair = std::min(pairs - 1, from + mixed(evidence_.size(), from) % stride);
      const LikelyFilter& first = firsts[pair / seconds.size()];
      const LikelyFilter& second = seconds[pair % seconds.size()];
      if (first.filter != second.filter)
        take(Explanation::Causes{first.filter, second.filter},
             first.odds * second.odds * static_cast<double>(stride));
    }
  }

  // Two single cells are thought of only where the failure is in a single cell too.
  void add_two_causes(const LikelyFilter& target) {
    using enum Explanation::Kind;
    const auto only = [](const LikelyFilters& filters, bool items) {
      LikelyFilters kept;
      std::ranges::copy_if(filters, std::back_inserter(kept), [&](const LikelyFilter& each) {
        const auto [trait, marks, value] = each.filter;
        return items ? trait == Trait::item
                     : trait == Trait::none || (trait == Trait::event && marks != Act::refused);
      });
      return kept;
    };
    for (const bool items : {false, true}) {
      if (items && target.filter.trait != Trait::item) continue;
      const LikelyFilters causes = only(causes_, items);
      // Causes mostly come in pairs of one sort, so each sort has more than the square of its share.
      const double odds = target.odds * (items ? 2 : 4);
      for_pairs(causes, causes, [&](const Explanation::Causes& pair, double its_odds) {
        if (pair[0] < pair[1]) add({all_of, target.filter, pair}, 2 * odds * its_odds);
        add({in_order, target.filter, pair}, odds * its_odds);
        add({outran, target.filter, pair}, odds * its_odds);
      });
      for_pairs(causes, only(absent_, items), [&](const Explanation::Causes& pair, double its_odds) {
        add({unless, target.filter, pair}, odds * its_odds);
      });
      for_pairs(causes, only(seen_, items), [&](const Explanation::Causes& pair, double its_odds) {
        add_thresholds({cleared, target.filter, pair}, odds * its_odds);
        if (items) return;
        // What runs out is mostly what then fails.
        const double own_odds = odds * its_odds * (pair[0] == target.filter ? 2 * odds_.events() : 1);
        add_thresholds({balance, target.filter, pair}, own_odds);
        add_thresholds({surplus, target.filter, pair}, own_odds);
        if (pair[0].trait == Trait::event && pair[1].trait == Trait::event && pair[0].marks == pair[1].marks)
          add_thresholds({together, target.filter, pair}, odds * its_odds * 4);
      });
    }
  }

  // Handlers that leave something behind for one another, in whatever states they run.
  void add_subsequences(const LikelyFilter& target) {
    constexpr std::size_t longest_lead_up = 24;
    if (lead_up().size() <= longest_lead_up && target.filter.trait != Trait::none)
      add_subsequences({Explanation::Kind::in_order, target.filter}, target.odds * Odds::in_any_states,
                       lead_up());
  }

  void add_subsequences(const Explanation& base, double odds, std::span<const Act* const> steps) {
    constexpr std::size_t most_causes = 4;
    std::set<Filter> done;
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const Act& act = *steps[index];
      const Filter cause = Filter::like(act, Trait::event, act.verdict());
      if (!done.insert(cause).second) continue;
      Explanation longer = base;
      longer.causes.push_back(cause);
      const double its_odds = odds * (act.has(Act::accepted) ? 0.5 : 0.15) / odds_.events();
      const auto misses_it = [&](const Observation& run) {
        return run.failed && reasoner_.steps_to_fail(longer, run.walk) == 0;
      };
      if (std::ranges::any_of(evidence_, misses_it)) continue;
      if (longer.causes.size() > 1) add(longer, its_odds);
      if (longer.causes.size() < most_causes) add_subsequences(longer, its_odds, steps.subspan(index + 1));
    }
  }

  // A step that went astray long ago would have shown since.
  void add_strays() {
    constexpr std::size_t most_targets = 120;
    constexpr std::size_t most_tried = 3000;
    std::set<Filter> done;
    std::size_t tried = 0;
    for (std::size_t index = failure_.size() - 1;
         index-- > 0 && done.size() < most_targets && tried < most_tried;) {
      const Act& act = *failure_[index];
      const auto right = static_cast<StateId>(act[Trait::to_state]);
      for (const auto& [target, odds] : odds_.as_target(act)) {
        const bool is_new = done.insert(target).second;
        if (!is_new && index + 4 < failure_.size()) continue;
        for (const StateId state : visibility_.looks.ids()) {
          if (state == right || visibility_.looks[state] != visibility_.looks[right]) continue;
          // Going nowhere, or back, is likelier than any one other mistake.
          const bool is_near = index_of(state) == act[Trait::from_state] ||
                               (index > 0 && index_of(state) == (*failure_[index - 1])[Trait::from_state]);
          add_strays({.target = target, .astray = state}, odds * (2 / odds_.states() + (is_near ? 0.3 : 0)),
                     index, is_new);
          ++tried;
        }
      }
    }
  }

  void add_strays(Explanation stray, double odds, std::size_t index, bool is_new) {
    add_last_steps(stray, odds / 2, std::span(failure_).first(index).last(std::min<std::size_t>(index, 2)));
    if (!is_new) return;
    add(stray, odds);
    stray.kind = Explanation::Kind::count;
    stray.causes = {stray.target};
    for (stray.times = 1; stray.times <= 3; ++stray.times) add_with_times(stray, odds / 4);
  }

  Reasoner reasoner_;
  const Visibility& visibility_;
  Odds odds_;
  std::span<const Observation> evidence_;
  const Walk& failure_;
  LikelyFilters causes_, absent_, seen_;
  std::vector<Suspect> suspects_;
};

double total_of(const std::vector<Suspect>& suspects) {
  double total = 0;
  for (const Suspect& suspect : suspects) total += suspect.chance;
  return total;
}

// The unlikely ones are too many to follow, so one stands for several.
std::vector<Suspect> sampled(std::vector<Suspect> suspects) {
  constexpr double least_chance = 1.0 / 400;
  std::ranges::stable_sort(suspects, std::greater{}, &Suspect::chance);
  const double total = total_of(suspects);
  std::vector<Suspect> sample;
  double carried = 0;
  for (Suspect& suspect : suspects) {
    carried += suspect.chance / total;
    if (carried >= least_chance)
      sample.push_back({std::move(suspect.explanation), std::exchange(carried, 0)});
  }
  return sample;
}

// The runs that came before `failure`, cut to its length, and those since. Empty where that is all of them.
std::vector<Observation> near_evidence(std::span<const Observation> evidence, const Walk& failure) {
  const auto is_as_short = [&](const Observation& run) {
    return run.failed && run.walk.size() <= failure.size();
  };
  std::vector<Observation> near(evidence.begin(), evidence.end());
  bool has_cut = false;
  for (Observation& run : std::ranges::subrange(near.begin(), std::ranges::find_if(near, is_as_short))) {
    if (run.walk.size() <= failure.size()) continue;
    run.walk.resize(failure.size());
    run.failed = false;
    has_cut = true;
  }
  return has_cut ? near : std::vector<Observation>();
}

}  // namespace

// A fault of a kind that is not foreseen may still behave like one that is, over a few steps. Its long runs
// then rule out all but far-fetched explanations, so those that fit only the short ones are kept too.
Lineup line_up(Repertoire& repertoire, const Visibility& visibility, std::span<const Observation> evidence,
               const Walk& failure, FaultKind kind) {
  std::vector<Suspect> suspects = Roundup(repertoire, visibility, evidence, failure).suspects(kind);
  const LikelyFilter cell = Odds(repertoire.model()).as_target(*failure.back()).front();
  const double unexplained = cell.odds * Odds::unexplained * chance_by_luck(evidence, cell.filter);
  const double doubt = suspects.empty() ? 1 : unexplained / (unexplained + total_of(suspects));
  if (const std::vector<Observation> near = near_evidence(evidence, failure); !near.empty()) {
    for (Suspect& suspect : Roundup(repertoire, visibility, near, failure).suspects(kind))
      suspects.push_back({std::move(suspect.explanation), suspect.chance * Odds::fitting_only_short_runs});
  }
  return {sampled(std::move(suspects)), doubt};
}

}  // namespace misstep
