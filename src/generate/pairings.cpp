#include "pairings.hpp"

#include "priors.hpp"

namespace misstep {
namespace {

// Of all the items that can be reached from each state.
Indexed<StateId, double> shares_ahead(const Layout& layout) {
  Indexed<StateId, double> own(layout.state_count());
  for (const ItemId item : layout.items().ids()) own[layout.items()[item].from] += layout.share_of(item);
  Indexed<StateId, double> ahead(own.size());
  for (const StateId state : own.ids()) {
    const std::vector<bool> reachable = layout.reachable_from(state);
    for (const StateId later : own.ids()) ahead[state] += reachable[index_of(later)] ? own[later] : 0;
  }
  return ahead;
}

}  // namespace

Pairings::Pairings(const Layout& layout) {
  if (layout.items().size() > most_items) return;
  // Another sequence takes another way from the cause, on which it may not be cleared.
  by_sequences_[0] = static_cast<float>(prior::earlier_cause);
  for (std::size_t sequences = 1; sequences + 1 < by_sequences_.size(); ++sequences)
    by_sequences_[sequences] = static_cast<float>(prior::earlier_cause * prior::cleared /
                                                  static_cast<double>(sequences * sequences));

  items_.resize(layout.items().size());
  const Indexed<StateId, double> ahead = shares_ahead(layout);
  double all_pairs = 1e-9;  // that can happen, which are few where the table has no cycles
  for (const Layout::Item& item : layout.items()) all_pairs += item.exists() ? ahead[item.to] : 0;
  for (const ItemId item : items_.ids()) {
    const double later = ahead[layout.items()[item].to] / all_pairs;
    items_[item].worth = static_cast<float>(layout.share_of(item) / all_pairs);
    items_[item].open = {static_cast<float>(later * prior::earlier_cause),
                         static_cast<float>(later * prior::cause_twice)};
  }
}

float Pairings::worth_of(Pair pair, bool is_second) const {
  if (is_second) return pair.after_two ? 0 : static_cast<float>(prior::cause_twice);
  return by_sequences_[pair.sequences];
}

double Pairings::gain(ItemId item, const Trail& trail) const {
  if (items_.empty()) return 0;
  const Known& known = items_[item];
  Trail::Standing fresh;
  Trail::Standing& standing = trail.items.empty() ? fresh : trail.items[index_of(item)];
  const auto causes = static_cast<std::uint16_t>(trail.causes.size());
  for (; standing.weighed < causes; ++standing.weighed) {
    const auto [cause, is_second] = trail.causes[standing.weighed];
    standing.untried += worth_of(known.causes.empty() ? Pair{} : known.causes[cause], is_second);
  }
  const double prepared = standing.times < 2 ? std::max(0.0F, known.open[standing.times]) : 0;
  return standing.untried * known.worth + prior::preparation * prepared * prior::fading(known.fruitless);
}

void Pairings::record(ItemId item, Trail& trail) {
  if (items_.empty()) return;
  trail.items.resize(items_.size());
  Known& known = items_[item];
  known.causes.resize(items_.size());
  Trail::Standing& standing = trail.items[index_of(item)];
  const auto causes = static_cast<std::uint16_t>(trail.causes.size());
  for (; standing.tried < causes; ++standing.tried) {
    const auto [cause, is_second] = trail.causes[standing.tried];
    Pair& pair = known.causes[cause];
    Known& earlier = items_[static_cast<ItemId>(cause)];
    const float before = worth_of(pair, is_second);
    if (is_second ? !pair.after_two : pair.sequences == 0) earlier.fruitless = 0;
    if (is_second) pair.after_two = true;
    if (!is_second && pair.sequences + 1U < by_sequences_.size()) ++pair.sequences;
    earlier.open[is_second ? 1 : 0] -= (before - worth_of(pair, is_second)) * known.worth;
  }
  standing.weighed = standing.tried;
  standing.untried = 0;
  if (standing.times == 0 && known.fruitless < UINT16_MAX) ++known.fruitless;
  if (standing.times < 2) trail.causes.push_back({static_cast<std::uint16_t>(item), standing.times++ == 1});
}

}  // namespace misstep
