#include "inquiry.hpp"

#include <algorithm>
#include <cmath>

namespace misstep {
namespace {

double bits_learned(double chance) {
  return chance <= 0 || chance >= 1 ? 0 : -chance * std::log2(chance) - (1 - chance) * std::log2(1 - chance);
}

}  // namespace

Inquiry::Inquiry(Navigator& navigator, Gate& gate, const ShrinkOptions& options)
    : navigator_(navigator), gate_(gate), options_(options), reasoner_(navigator, options.visibility) {
  weigh_new_evidence();
  for (const Steps& steps : options.passed) {
    Route route = navigator.route_of(steps);
    route.erase(std::ranges::find(route, false, [](const Leg& leg) { return leg.edge.certain; }),
                route.end());
    evidence_.emplace_back(std::move(route), false);
  }
}

bool Inquiry::fits(const Explanation& explanation, std::size_t first_evidence) {
  return std::ranges::all_of(std::span(evidence_).subspan(first_evidence), [&](const auto& evidence) {
    const auto& [route, failed] = evidence;
    return reasoner_.strikes_at(explanation, route) ==
           (failed ? std::optional(route.size() - 1) : std::nullopt);
  });
}

void Inquiry::weigh_new_evidence() {
  const std::size_t first = evidence_.size();
  for (; trials_weighed_ < gate_.trials().size(); ++trials_weighed_) {
    const Trial& trial = gate_.trials()[trials_weighed_];
    if (is_plain(trial.steps))
      evidence_.emplace_back(navigator_.route_of(trial.steps, trial.states),
                             trial.result == Trial::Result::failed);
  }
  std::erase_if(suspects_, [&](const Suspect& suspect) { return !fits(suspect.explanation, first); });
}

void Inquiry::round_up() {
  constexpr std::size_t most_suspects = 400;
  constexpr double least_share = 0.001;
  suspects_.clear();
  weigh_new_evidence();
  const Route route = navigator_.route_of(gate_.best().steps, gate_.best().states);
  std::vector<Explanation> explanations =
      explanations_of(navigator_, options_.visibility, route, gate_.best().signature.kind);
  double total = 0;
  std::ranges::stable_sort(explanations, std::greater{}, &Explanation::weight);
  for (Explanation& explanation : explanations) {
    if (suspects_.size() == most_suspects || explanation.weight < least_share * total) break;
    if (!fits(explanation, 0)) continue;
    total += explanation.weight;
    std::optional<Steps> shortest =
        reasoner_.shortest(explanation, route.front().from, gate_.best().steps.size());
    suspects_.push_back({std::move(explanation), std::move(shortest)});
  }
}

bool Inquiry::improves(const Suspect& suspect) const {
  return suspect.shortest && suspect.shortest->size() < gate_.best().steps.size() &&
         gate_.is_worth_trying(*suspect.shortest);
}

// Parts of the best sequence that hold about a half or a quarter of its suspected steps.
std::vector<Steps> Inquiry::splitting_candidates() {
  const Steps& steps = gate_.best().steps;
  const Route route = navigator_.route_of(steps, gate_.best().states);
  std::set<ItemId> suspected;
  for (const Suspect& suspect : suspects_) {
    const Explanation& explanation = suspect.explanation;
    if (explanation.counted.kind == Filter::Kind::item)
      suspected.insert(static_cast<ItemId>(explanation.counted.id));
    suspected.insert(explanation.items.begin(), explanation.items.end());
  }
  std::vector<std::size_t> places;
  for (std::size_t index = route.size() - 1; index-- > 0;) {
    if (suspected.erase(route[index].edge.item) > 0) places.insert(places.begin(), index);
  }
  std::vector<Steps> candidates;
  for (const std::size_t parts : {1, 2, 3, 4}) {
    for (std::size_t part = 0; part < parts; ++part) {
      const std::span<const std::size_t> all(places);
      const auto share = all.first(all.size() * (part + 1) / parts).subspan(all.size() * part / parts);
      std::vector<std::size_t> kept(share.begin(), share.end());
      kept.push_back(route.size() - 1);
      if (auto candidate = navigator_.stitched(steps, route, kept))
        candidates.push_back(std::move(*candidate));
    }
  }
  return candidates;
}

std::vector<Steps> Inquiry::next_candidates() {
  // Most faults are one wrong cell, and once that has been borne out they should cost nothing more.
  const double negligible =
      !suspects_.empty() && suspects_.front().explanation.is_cell_alone() ? 0.05 : 0.005;
  constexpr std::size_t most_scored = 80;
  double total = 0;
  double improving = 0;
  std::vector<Steps> candidates;
  for (const Suspect& suspect : suspects_) {
    total += suspect.explanation.weight;
    if (!improves(suspect)) continue;
    improving += suspect.explanation.weight;
    if (candidates.size() < most_scored && std::ranges::count(candidates, *suspect.shortest) == 0)
      candidates.push_back(*suspect.shortest);
  }
  if (improving <= negligible * total) return {};
  std::ranges::copy_if(splitting_candidates(), std::back_inserter(candidates),
                       [&](const Steps& steps) { return gate_.is_worth_trying(steps); });

  std::vector<std::pair<double, Steps>> scored;
  for (Steps& candidate : candidates) {
    const Route route = navigator_.route_of(candidate);
    double fails = 0;
    double settles = 0;  // it fails, and is then the answer
    for (const Suspect& suspect : suspects_) {
      const std::optional<std::size_t> step = reasoner_.strikes_at(suspect.explanation, route);
      if (!step) continue;
      fails += suspect.explanation.weight / total;
      if (suspect.shortest && suspect.shortest->size() == *step + 1)
        settles += suspect.explanation.weight / total;
    }
    const double score = (bits_learned(fails) + settles) / static_cast<double>(candidate.size() + 2);
    if (score > 0) scored.emplace_back(score, std::move(candidate));
  }
  std::ranges::stable_sort(scored, std::greater{}, [](const auto& each) { return each.first; });
  candidates.clear();
  for (auto& [score, candidate] : scored) {
    if (candidates.size() < options_.width && score > scored.front().first / 2)
      candidates.push_back(std::move(candidate));
  }
  return candidates;
}

// What was too unlikely to list beside the first suspects may be the likeliest once those are cleared.
Task<> Inquiry::run() {
  for (std::size_t known = SIZE_MAX; known != gate_.trials().size() && !gate_.is_spent();) {
    known = gate_.trials().size();
    round_up();
    for (auto candidates = next_candidates(); !candidates.empty() && !gate_.is_spent();
         candidates = next_candidates()) {
      co_await gate_.try_candidates(candidates, true);
      weigh_new_evidence();
    }
  }
}

const Explanation* Inquiry::verdict() {
  weigh_new_evidence();
  return suspects_.empty() ? nullptr : &suspects_.front().explanation;
}

}  // namespace misstep
