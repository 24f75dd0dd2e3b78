#include "shadows.hpp"

#include <algorithm>
#include <bit>

#include "misstep/core/hash.hpp"
#include "priors.hpp"

namespace misstep {

HiddenTargets::HiddenTargets(const Layout& layout, const Visibility& visibility)
    : layout_(layout), visibility_(visibility) {
  lookalikes_.resize(std::ranges::max(visibility.looks) + 1);
  for (const StateId state : visibility.looks.ids()) lookalikes_[visibility.looks[state]].push_back(state);
  if (std::ranges::all_of(lookalikes_, [](const auto& states) { return states.size() <= 1; })) return;
  double total = 0;
  for (const ItemId id : layout.items().ids()) {
    const Layout::Item& item = layout.items()[id];
    const std::size_t candidates = lookalikes_[visibility.looks[item.to]].size();
    std::uint32_t open = 0;
    // Of very many, a few stand for all: a test that rules these out rules out most others too.
    for (std::size_t number = 0; item.exists() && number < (candidates <= most_each ? candidates : 8);
         ++number) {
      if (target(id, number) != item.to) open |= 1U << number;
    }
    open_.add(open);
    total += std::popcount(open);
  }
  tries_.resize(open_.size());
  worth_ = prior::hidden_target / std::max(1.0, total);
}

StateId HiddenTargets::target(ItemId id, std::size_t number) const {
  const Layout::Item& item = layout_.items()[id];
  const std::vector<StateId>& states = lookalikes_[visibility_.looks[item.to]];
  if (states.size() <= most_each) return states[number];
  return number == 0 ? item.from : states[mixed(index_of(id), number) % states.size()];
}

double HiddenTargets::gain(ItemId item) const {
  const double tries = 1 + tries_[item] / 2.0;
  return prior::hidden_preparation * worth_ * std::popcount(open_[item]) / (tries * tries);
}

double Shadows::gain(StateSpace& space, const Edge& edge) const {
  double guesses = 0;
  for (const Shadow& shadow : shadows_) {
    const Edge* twin = edge.timer ? nullptr : space.edge_of(shadow.node, edge.call);
    if (twin != nullptr && replies_differ(space, visibility_, edge, *twin)) {
      guesses += static_cast<double>(shadow.guesses.size());
    } else if (twin == nullptr || twin->to == edge.to) {
      guesses -= prior::hidden_preparation * static_cast<double>(shadow.guesses.size());
    }
  }
  return guesses * targets_.worth();
}

std::pair<Path, double> Shadows::best_test(StateSpace& space, NodeId node) const {
  if (shadows_.empty()) return {};
  const Shadow& heaviest =
      *std::ranges::max_element(shadows_, {}, [](const Shadow& shadow) { return shadow.guesses.size(); });
  return {telling_apart(space, visibility_, node, heaviest.node),
          static_cast<double>(heaviest.guesses.size()) * targets_.worth()};
}

void Shadows::follow(StateSpace& space, const Edge& edge) {
  if (!targets_.exist()) return;
  for (Shadow& shadow : std::exchange(shadows_, {})) {
    const Edge* twin = edge.timer ? nullptr : space.edge_of(shadow.node, edge.call);
    if (twin == nullptr) continue;
    if (replies_differ(space, visibility_, edge, *twin)) {
      for (const auto& [item, number] : shadow.guesses) targets_.rule_out(item, number);
    } else if (twin->certain && twin->to != edge.to) {
      add(twin->to, shadow.guesses);
    }
  }
  targets_.record_try(edge.item);
  for (std::size_t number = 0; number < HiddenTargets::most_each; ++number) {
    const Guess guess{edge.item, number};
    if (targets_.is_open(edge.item, number))
      add(with_state(space, edge.to, edge.call.entity, targets_.target(edge.item, number)), {&guess, 1});
  }
}

void Shadows::add(NodeId node, std::span<const Guess> guesses) {
  constexpr std::size_t most_shadows = 48;
  constexpr std::size_t most_guesses = 64;
  auto shadow = std::ranges::find(shadows_, node, &Shadow::node);
  for (const Guess& guess : guesses) {
    if (!targets_.is_open(guess.first, guess.second)) continue;
    if (shadow == shadows_.end()) {
      if (shadows_.size() == most_shadows) return;
      shadow = shadows_.insert(shadow, {node, {}});
    }
    if (shadow->guesses.size() < most_guesses && std::ranges::count(shadow->guesses, guess) == 0)
      shadow->guesses.push_back(guess);
  }
}

}  // namespace misstep
