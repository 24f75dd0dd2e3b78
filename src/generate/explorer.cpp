#include "explorer.hpp"

#include <algorithm>

#include "priors.hpp"
#include "scout.hpp"

namespace misstep {
namespace {

// The steered search assumes kinds of fault. Once it has had its chance, some of the work is left to luck.
bool is_time_to_ramble(const Territory& territory) {
  const auto steps_after = [&](double passes) {
    return std::max(0.0,
                    territory.explored_steps - passes * static_cast<double>(territory.layout.items().size()));
  };
  return territory.rambled_steps < prior::luck * steps_after(prior::steered_passes) +
                                       (prior::late_luck - prior::luck) * steps_after(prior::thorough_passes);
}

}  // namespace

Explorer::Explorer(Territory& territory, Duration time_left)
    : Walker(territory, time_left),
      shadows_(territory.hidden_targets, territory.abilities.visibility),
      most_steps_(static_cast<std::size_t>(territory.explored_steps / 2) + 150 +
                  territory.model.states.size()),
      ahead_(territory.claims) {
  if (is_time_to_ramble(territory)) rambler_.emplace(territory, *this);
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
  if (rambler_) {
    Path leg = rambler_->next_leg(node());
    territory_.rambled_steps += static_cast<double>(leg.size());
    if (!leg.empty() || steps_ > 0) return leg;
    rambler_.reset();  // it found nothing to begin with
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

}  // namespace misstep
