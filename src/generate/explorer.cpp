#include "explorer.hpp"

#include <algorithm>

#include "priors.hpp"
#include "scout.hpp"

namespace misstep {
namespace {

// The steered search assumes kinds of fault. Once it has had its chance, some of the work is left to luck.
bool is_time_to_wander(const Territory& territory) {
  const double head_start = prior::steered_passes * static_cast<double>(territory.layout.items().size());
  return territory.wandered_steps < prior::luck * (territory.explored_steps - head_start);
}

}  // namespace

Explorer::Explorer(Territory& territory, Duration time_left)
    : Walker(territory, time_left),
      shadows_(territory.hidden_targets, territory.abilities.visibility),
      most_steps_(static_cast<std::size_t>(territory.explored_steps / 2) + 150 +
                  territory.model.states.size()),
      ahead_(territory.claims) {
  if (!is_time_to_wander(territory)) return;
  wandering_ = 2 + territory.dice.below(std::size_t{8} << territory.dice.below(5));
  if (territory.dice.chance(0.7)) leave_out_some_events();
}

std::optional<Step> Explorer::next(const Situation& situation) {
  if (leave_overgrown_space(situation) || !locate(situation)) {
    ahead_.clear();
    shadows_.clear();
  }
  if (ahead_.empty() || !may_take(node(), ahead_.next())) {
    ahead_.clear();
    if (should_make_way()) return std::nullopt;
    ahead_.follow(choose());
  }
  if (ahead_.empty()) return std::nullopt;
  const Edge& edge = ahead_.next();
  ahead_.pop();
  ++steps_;
  ++territory_.explored_steps;

  const Configuration& from = space().configuration(node());
  const bool is_known = territory_.experience.is_tried(edge);
  territory_.experience.record(from, edge, footprints_);
  shadows_.follow(space(), edge);
  Step step = take(edge, situation);
  // Boundary values come first; after them, any value is as good as another.
  if (is_known && ahead_.empty() && !edge.call.arguments.empty() && territory_.dice.chance(0.5)) {
    step.calls.front() = territory_.dice.with_random_arguments(territory_.model, edge.call);
  }
  return step;
}

// Probes start only between sequences. Of several side by side, the one that has least to lose ends first.
bool Explorer::should_make_way() const {
  if (steps_ >= std::min(most_steps_, territory_.experience.longest_useful_sequence())) return true;
  const double owed = std::max(0.0, territory_.steps_owed_to(Step::Kind::race)) +
                      std::max(0.0, territory_.steps_owed_to(Step::Kind::interrupt));
  return steps_ >= 10 && owed > static_cast<double>(steps_);
}

bool Explorer::declined(const Step& step) {
  ahead_.clear();
  shadows_.clear();
  return Walker::declined(step);
}

Path Explorer::choose() {
  if (wandering_ > 0) {
    ++territory_.wandered_steps;
    const Edge* edge = --wandering_ > 0 ? random_edge() : nullptr;
    if (edge != nullptr) return {edge};
    if (steps_ > 0) return {};
    wandering_ = 0;  // all that could start a walk was left out
    let_in_all_events();
  }
  Scout scout(territory_, *this, footprints_, &shadows_, 0);
  Journey journey = scout.best_from(node());

  if (journey.rate < prior::restart * territory_.fresh_rate || steps_ == 0) {
    const Footprints none;
    Journey fresh = Scout(territory_, *this, none, nullptr, territory_.abilities.sequence_cost)
                        .best_from(space().starts().front());
    territory_.fresh_rate = fresh.rate;
    if (steps_ > 0 && journey.rate < prior::restart * fresh.rate) return {};
    // This entity was made for that journey.
    if (steps_ == 0 && node() == space().starts().front() && fresh.rate > journey.rate)
      journey = std::move(fresh);
  }
  constexpr double nothing_left = 1e-9;
  if (journey.rate > nothing_left / static_cast<double>(territory_.layout.items().size()) || steps_ > 0)
    return std::move(journey.path);
  territory_.experience.start_over(territory_.dice.bits());
  territory_.fresh_rate = territory_.far_rate = 1e9;
  return scout.best_from(node()).path;
}

// Half of the time a transition, since most cells of a table are refusals; now and then the same step again.
const Edge* Explorer::random_edge() {
  Dice& dice = territory_.dice;
  const std::span<const Edge> edges = space().edges(node());
  const std::span<const Edge* const> moves = space().moves(node());
  const auto again = std::ranges::find(edges, footprints_.recent.last[0], &Edge::item);
  const bool repeats = again != edges.end() && territory_.abilities.mix.repeat > 0 && dice.chance(0.2);
  if (repeats && may_take(node(), *again)) return &*again;
  for (int tries = 0; tries < 16 && !edges.empty(); ++tries) {
    const Edge* edge = !moves.empty() && dice.chance(0.5) ? dice.one_of(moves) : &dice.one_of(edges);
    const bool ends_the_walk =
        edge->to != node() && territory_.layout.is_dead_end(territory_.layout.items()[edge->item].to);
    if (may_take(node(), *edge) && dice.chance(ends_the_walk ? 0.2 : 1 / cost_of(node(), *edge))) return edge;
  }
  return nullptr;
}

}  // namespace misstep
