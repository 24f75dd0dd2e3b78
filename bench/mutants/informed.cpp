#include <algorithm>
#include <map>
#include <span>

#include "mutant.hpp"

// A yardstick for the search: one that is told the kinds of fault beforehand. It follows a sample of their
// placements, and sends what would show the most of those for each request.
namespace misstep::mutants {
namespace {

constexpr int has_shown = 0;  // in place of a status

// Some events, and where they leave the table and each of the faults that are followed.
struct Plan {
  int state = 0;
  std::vector<Behaviour> behaviours;
  std::vector<int> events;
  double shown = 0;
  double cost = 0;

  double rate() const { return cost > 0 ? shown / cost : 0; }
};

Plan extended(Plan plan, int event, std::span<const Mutant* const> mutants) {
  const Cell cell{plan.state, event};
  for (std::size_t index = 0; index < mutants.size(); ++index) {
    Behaviour& behaviour = plan.behaviours[index];
    if (behaviour.status == has_shown) continue;
    behaviour = mutants[index]->step(behaviour, event);
    if (!mutants[index]->is_wrong(cell, behaviour)) continue;
    behaviour.status = has_shown;
    ++plan.shown;
  }
  plan.state = mutants.front()->table.after(cell);
  plan.events.push_back(event);
  ++plan.cost;
  return plan;
}

// A beam search, which keeps the best way to each state by an accepted event, and by a refused one.
Plan best_plan(Plan start, std::span<const Mutant* const> mutants, Random& random) {
  constexpr std::size_t width = 12;
  constexpr double nearly = 0.9;  // a longer plan that is nearly as good has looked further
  const StateTable& table = mutants.front()->table;
  std::vector<Plan> layer{std::move(start)};
  Plan best;
  double best_rate = 0;
  for (int depth = 0; depth < 12 + table.states() / 3; ++depth) {
    std::map<std::pair<int, int>, Plan> places;
    for (const Plan& before : layer) {
      for (int event = 0; event < table.events(); ++event) {
        Plan plan = extended(before, event, mutants);
        plan.shown += static_cast<double>(random() % 1000) * 1e-6;  // breaks ties
        if (plan.rate() > nearly * best_rate) best = plan;
        best_rate = std::max(best_rate, plan.rate());
        Plan& rival = places[{plan.state, table.status({before.state, event})}];
        if (plan.shown >= rival.shown) rival = std::move(plan);
      }
    }
    layer.clear();
    for (auto& [place, plan] : places) layer.push_back(std::move(plan));
    std::ranges::sort(layer, std::greater{}, &Plan::shown);
    layer.resize(std::min(width, layer.size()));
  }
  return best;
}

}  // namespace

Hunt informed_hunt(const std::vector<Mutant>& sample, std::uint64_t most_requests, Random& random) {
  constexpr std::size_t most_followed = 700;
  constexpr std::uint64_t entity_cost = 2;
  constexpr double restart = 0.6;  // what is at hand would cost a journey later
  std::vector<const Mutant*> all;
  all.reserve(sample.size());
  for (const Mutant& mutant : sample) all.push_back(&mutant);
  Plan sent{.behaviours = std::vector<Behaviour>(all.size())};
  Hunt hunt{.requests = 1, .sequences = {{}}};
  while (hunt.requests < most_requests && sent.shown < static_cast<double>(all.size())) {
    std::vector<const Mutant*> followed;
    Plan here{sent.state};
    for (std::size_t index = 0; index < all.size() && followed.size() < most_followed; ++index) {
      if (sent.behaviours[index].status == has_shown) continue;
      followed.push_back(all[index]);
      here.behaviours.push_back(sent.behaviours[index]);
    }
    Plan plan = best_plan(std::move(here), followed, random);
    Plan fresh = best_plan({.behaviours = std::vector<Behaviour>(followed.size()), .cost = entity_cost},
                           followed, random);
    if (plan.rate() < restart * fresh.rate()) {
      plan = std::move(fresh);
      sent.state = 0;
      std::ranges::replace_if(sent.behaviours, &Behaviour::status, Behaviour{});
      hunt.sequences.emplace_back();
      hunt.requests += entity_cost;
    }
    for (const int event : plan.events) {
      sent = extended(std::move(sent), event, all);
      hunt.sequences.back().push_back({++hunt.requests, event});
    }
  }
  return hunt;
}

}  // namespace misstep::mutants
