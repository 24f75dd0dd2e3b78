#include "odds.hpp"

#include <algorithm>

namespace misstep {
namespace {

// The more steps are counted, the higher a threshold is likely to be.
double usual_times(const Explanation& explanation) {
  using enum Explanation::Kind;
  if (explanation.causes.empty()) return 1.5;
  if (explanation.kind == recent || explanation.kind == streak) return 3;
  if (explanation.kind == variety) return 4;
  const Filter& counted = explanation.causes.front();
  if (counted.marks == Act::goes_back) return 1;
  if (explanation.kind == stale || explanation.kind == due || counted.trait == Act::Trait::none) return 10;
  if (counted == explanation.target || explanation.kind == periodic || explanation.kind == multiple) return 2;
  return counted.trait == Act::Trait::item ? 0.4 : 1.5;
}

}  // namespace

Odds::Odds(const Model& model)
    : states_(static_cast<double>(model.states.size())),
      events_(static_cast<double>(model.events.size())),
      arrows_(std::max(1.0, static_cast<double>(model.transitions.size()))),
      blanks_(std::max(states_ * events_ - arrows_, states_ * events_ / 2)),
      has_more_than_a_state_(model.has_more_than_a_state()) {}

double Odds::of(Explanation::Kind kind) {
  switch (kind) {
    using enum Explanation::Kind;
    case always:
      return 0.3;
    case count:
      return 0.22;
    case streak:
    case run:
      return 0.07;
    case cleared:
    case recent:
      return 0.03;
    case exactly:
    case balance:
    case lacking:
    case all_of:
    case surplus:
    case stale:
    case due:
    case periodic:
    case multiple:
    case variety:
    case unless:
      return 0.02;
    case again:
    case echo:
    case in_order:
    case together:
    case outran:
    case opening:
      break;
  }
  return 0.01;
}

std::vector<LikelyFilter> Odds::as_target(const Act& act) const {
  using enum Act::Trait;
  const Act::Marks verdict = act.verdict();
  const bool is_valid = verdict == Act::accepted;
  const double cell = (is_valid ? 0.5 : 0.25) / peers_of(act);
  std::vector<LikelyFilter> filters{{Filter::like(act, item), cell},
                                    {Filter::like(act, event, verdict), (is_valid ? 0.07 : 0.015) / events_},
                                    {Filter::like(act, none, verdict), is_valid ? 0.05 : 0.02},
                                    {Filter::like(act, from_state, verdict), 0.01 / states_}};
  if (!act.edge->call.arguments.empty()) filters.push_back({Filter::like(act, arguments), cell / 2});
  if (has_more_than_a_state_) filters.push_back({Filter::like(act, place), cell / 8});
  if (act.has(Act::moves)) {
    filters.push_back({Filter::like(act, from_state, Act::moves), 0.015 / states_});
    filters.push_back({Filter::like(act, to_state, Act::moves), 0.015 / states_});
    filters.push_back({Filter::like(act, none, Act::moves), 0.005});
  }
  if (act.has(Act::loops)) filters.push_back({Filter::like(act, none, Act::loops), 0.01});
  filters.push_back({Filter::like(act, event), 0.02 / events_});
  filters.push_back({Filter::like(act, none), 0.02});
  return filters;
}

std::vector<LikelyFilter> Odds::as_cause(const Act& act) const {
  using enum Act::Trait;
  const Act::Marks verdict = act.verdict();
  std::vector<LikelyFilter> filters{
      {Filter::like(act, item), 0.28 / peers_of(act)},
      {Filter::like(act, event), 0.05 / events_},
      {Filter::like(act, event, verdict), (verdict == Act::accepted ? 0.08 : 0.03) / events_},
      {Filter::like(act, from_state), 0.01 / states_},
      {Filter::like(act, none), 0.04},
      {Filter::like(act, none, verdict), 0.055}};
  if (act.has(Act::moves)) {
    filters.push_back({Filter::like(act, to_state, Act::moves), 0.08 / states_});
    filters.push_back({Filter::like(act, from_state, Act::moves), 0.03 / states_});
    filters.push_back({Filter::like(act, none, Act::moves), 0.01});
    if (act.has(Act::goes_back)) filters.push_back({Filter::like(act, none, Act::goes_back), 0.015});
  } else {
    filters.push_back({Filter::like(act, from_state, Act::stays), 0.02 / states_});
  }
  if (verdict == Act::refused) filters.push_back({Filter::like(act, from_state, verdict), 0.02 / states_});
  return filters;
}

// Anyone would have noticed that an event never works. Few have tried what must be refused.
double Odds::of_always(const Filter& target, const Act& act) {
  if (target.trait == Act::Trait::none) return target.marks == Act::loops ? 1 : 0.05;
  if (target.is_one_cell()) return act.verdict() == Act::refused ? 2.5 : 1.3;
  if (target.marks == Act::refused) return 3;
  return target.trait == Act::Trait::event ? 0.3 : 1;
}

double Odds::of_times(const Explanation& explanation, std::uint32_t low, std::uint32_t high) {
  const double median = usual_times(explanation);
  const auto up_to = [&](double times) { return times / (times + median); };
  return up_to(high) - up_to(low - 1);
}

}  // namespace misstep
