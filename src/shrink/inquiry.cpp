#include "inquiry.hpp"

#include <algorithm>

namespace misstep {
namespace {

std::optional<Call> last_call_of(const Steps& steps) {
  return steps.empty() || steps.back().calls.empty() ? std::nullopt
                                                     : std::optional(steps.back().calls.front());
}

}  // namespace

Inquiry::Inquiry(Navigator& navigator, Gate& gate, const ShrinkOptions& options)
    : navigator_(navigator),
      gate_(gate),
      options_(options),
      repertoire_(navigator, last_call_of(gate.best().steps)),
      reasoner_(repertoire_, options.visibility) {
  for (const Steps& steps : options.passed) {
    Route route = navigator.route_of(steps);
    route.erase(std::ranges::find(route, false, [](const Leg& leg) { return leg.edge.certain; }),
                route.end());
    if (!route.empty()) evidence_.push_back({repertoire_.walk_of(std::move(route)), false});
  }
}

const Lineup& Inquiry::lineup() {
  const std::vector<Trial>& trials = gate_.trials();
  if (trials_observed_ == trials.size()) return lineup_;
  const auto walk_of = [&](const Trial& trial) {
    return repertoire_.walk_of(navigator_.route_of(trial.steps, trial.states));
  };
  for (const Trial& trial : std::span(trials).subspan(std::exchange(trials_observed_, trials.size()))) {
    if (!trial.steps.empty() && is_plain(trial.steps))
      evidence_.push_back({walk_of(trial), trial.result == Trial::Result::failed});
  }
  const Trial& best = gate_.best();
  if (best.steps.empty() || !is_plain(best.steps)) return lineup_ = {};
  failure_ = walk_of(best);
  return lineup_ = line_up(repertoire_, options_.visibility, evidence_, failure_, best.signature.kind);
}

// The likelier the suspect, the further the search may go.
const Reasoner::Shortest& Inquiry::shortest_for(const Suspect& suspect) {
  const auto effort = static_cast<std::size_t>(40'000 + 4e6 * suspect.chance);
  Answer& answer = answers_[suspect.explanation.hash()];
  if (!answer.shortest.is_sure && effort > 2 * answer.effort)
    answer = {reasoner_.shortest(suspect.explanation, failure_.front()->from, failure_.size(), effort),
              effort};
  if (answer.shortest.walk.size() >= failure_.size()) answer.shortest.walk.clear();
  return answer.shortest;
}

bool Inquiry::is_foreseen(const Trial& trial) {
  const Walk walk = repertoire_.walk_of(navigator_.route_of(trial.steps, trial.states));
  return std::ranges::any_of(lineup_.suspects, [&](const Suspect& suspect) {
    return reasoner_.steps_to_fail(suspect.explanation, walk) == walk.size();
  });
}

// A cell with another finding does no harm where the failure itself gets past it.
bool Inquiry::is_risky(const Act& act) const {
  const auto is_here = [&](const Signature& signature) {
    return signature.event == act.edge->call.event &&
           index_of(signature.state) == act[Act::Trait::from_state];
  };
  const auto is_alike = [&](const Act* other) { return other->edge->item == act.edge->item; };
  return std::ranges::any_of(gate_.other_failures(), is_here) ||
         (std::ranges::any_of(options_.other_findings, is_here) && std::ranges::none_of(failure_, is_alike));
}

// Settling a doubt takes about one more run. That is worth less where the whole search took only a few.
double Inquiry::negligible_chance() const {
  constexpr double patience = 4;  // 1% more findings at their shortest are worth this many % more requests
  std::size_t spent = 0;
  for (const Observation& run : evidence_) spent += run.walk.size() + 2;
  return std::clamp(static_cast<double>(failure_.size() + 2) / (patience * static_cast<double>(spent)), 0.003,
                    0.08);
}

// A cell that has never been seen to work needs no lead-up, by luck or not.
bool Inquiry::may_be_luck() {
  const auto& [suspects, doubt] = lineup();
  if (!suspects.empty() && suspects.front().explanation.kind == Explanation::Kind::always) return doubt > 0.1;
  return doubt > negligible_chance() / 2;
}

Task<double> Inquiry::run() {
  constexpr int most_rounds = 100;
  const Gate::Foresight foresight = [this](const Trial& trial) { return is_foreseen(trial); };
  for (int round = 0;; ++round) {
    Brief brief{.is_untried = [this](const Walk& walk) { return gate_.is_untried(steps_of(walk)); },
                .is_risky = [this](const Act& act) { return is_risky(act); },
                .wanted = options_.width};
    double shorter = 0;
    double unknown = 0;
    for (const Suspect& suspect : lineup().suspects) {
      const Reasoner::Shortest& shortest = shortest_for(suspect);
      // One whose answer has been run, and has not become the best, met with another fault.
      const bool is_open = !shortest.walk.empty() && brief.is_untried(shortest.walk);
      if (is_open) shorter += suspect.chance;
      if (!shortest.is_sure || is_open == shortest.walk.empty()) unknown += suspect.chance;
      brief.leads.push_back({suspect, is_open ? shortest.walk : Walk()});
    }
    std::vector<Steps> experiments;
    if (shorter > negligible_chance() && round < most_rounds && !gate_.is_spent()) {
      brief.failure = failure_;
      for (const Walk& walk : design_experiments(repertoire_, reasoner_, std::move(brief)))
        experiments.push_back(steps_of(walk));
    }
    if (experiments.empty()) co_return std::min(1.0, lineup_.doubt + shorter + unknown);
    co_await gate_.try_candidates(experiments, foresight);
  }
}

}  // namespace misstep
