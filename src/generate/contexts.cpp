#include "contexts.hpp"

#include <algorithm>
#include <bit>

#include "priors.hpp"

namespace misstep {
namespace {

enum class Relation { first = 2, previous, recent, events, resent, turns, arrival, streak };

std::uint64_t hash_of(Relation relation, auto id) {
  return mixed(index_of(relation), index_of(id));
}

std::size_t side_of(const Edge& edge) {
  return edge.effect == Effect::accept ? 1 : 0;
}

}  // namespace

Contexts::Contexts(const Model& model, const Layout& layout) : tried_(layout.items().size()) {
  const auto events = static_cast<double>(model.events.size());
  const double arrivals = std::max(1.0, layout.valid_count() / static_cast<double>(layout.state_count()));
  // A prior is shared among the cells, and among the contexts that each cell may have.
  const auto for_cells = [&](double prior, double contexts) {
    return Worths{static_cast<float>(prior * layout.share_of_refusal() / contexts),
                  static_cast<float>(prior * layout.share_of_transition() / contexts)};
  };
  first_step_ = for_cells(prior::first_step, events);
  after_arrival_ = for_cells(prior::after_arrival, arrivals);
  after_refusal_ = for_cells(prior::after_refusal, events);
  recent_step_ = for_cells(prior::recent_step, 4 * events);
  const double triple = prior::after_events / (events * events * events);
  after_events_ = {static_cast<float>(triple * (1 - prior::shows_in_valid_cell)),
                   static_cast<float>(triple * prior::shows_in_valid_cell)};
  for (std::size_t i = 0; i < chains_.size(); ++i)
    chains_[i][1] = static_cast<float>(prior::chain[i] / layout.chain_count(i + 2));
  any_after_arrival_ = prior::any_after_arrival / layout.valid_count();
  lockout_ = prior::lockout / layout.invalid_count();
  resent_ = prior::resent / layout.valid_count();
  alternation_ = prior::alternation / layout.existing_count() / events;
}

Contexts::Outlook Contexts::outlook(const Recent& recent) const {
  Outlook outlook{.recent = recent};
  if (recent.first == Recent::none) return outlook;
  const bool has_arrived = recent.tallies[Recent::refused_in_a_row] == 0;
  outlook.of_item.push_back({hash_of(Relation::first, recent.first), first_step_});
  outlook.of_item.push_back(
      {hash_of(Relation::previous, recent.last[0]), has_arrived ? after_arrival_ : after_refusal_});
  for (const ItemId& earlier : recent.last) {
    if (earlier != Recent::none && std::find(recent.last.data(), &earlier, earlier) == &earlier)
      outlook.of_item.push_back({hash_of(Relation::recent, earlier), recent_step_});
  }
  for (std::size_t i = 0; i < chains_.size() && recent.chains[i] != 0; ++i)
    outlook.of_item.push_back({recent.chains[i], chains_[i]});
  outlook.events = mixed(hash_of(Relation::events, recent.events[0]), index_of(recent.events[1]));
  return outlook;
}

// A context's keys lie side by side, so that all the steps from one place are looked up in a few cache lines.
void Contexts::for_each_key(const Outlook& outlook, const Edge& edge, const auto& take) const {
  constexpr std::uint32_t most_turns = 6;
  const std::size_t side = side_of(edge);
  const std::size_t item = index_of(edge.item);
  for (const auto& [hash, worths] : outlook.of_item) {
    if (worths[side] > 0) take(hash + item, worths[side]);
  }
  if (edge.timer) return;
  const Recent& recent = outlook.recent;
  if (recent.first == Recent::none) return;
  if (recent.last[1] != Recent::none)
    take(outlook.events + 2 * index_of(edge.call.event) + side, after_events_[side]);
  if (recent.tallies[Recent::refused_in_a_row] == 0) {
    take(hash_of(Relation::arrival, recent.last[0]) + side, any_after_arrival_);
    if (edge.call.event == recent.events[0]) take(hash_of(Relation::resent, recent.last[0]) + item, resent_);
  }
  if (edge.effect == Effect::accept && recent.streak >= prior::first_level) {
    const std::uint32_t level = std::bit_width(recent.streak / prior::first_level);
    take(hash_of(Relation::streak, recent.last[0]) + level, lockout_ * prior::fading(level - 1));
  }
  if (edge.item == recent.last[1] && edge.item != recent.last[0] && recent.turns < most_turns)
    take(mixed(hash_of(Relation::turns, recent.last[0]), recent.turns) + item, alternation_);
}

double Contexts::gain(const Outlook& outlook, const Edge& edge) const {
  double gain = 0;
  for_each_key(outlook, edge, [&](std::uint64_t key, double worth) { gain += tried_.has(key) ? 0 : worth; });
  return gain;
}

double Contexts::gain_right_after(const Edge& previous, const Edge& next) const {
  const auto worth = [&](Relation relation, const Worths& worths) {
    return tried_.has(hash_of(relation, previous.item) + index_of(next.item)) ? 0 : worths[side_of(next)];
  };
  return worth(Relation::previous, after_refusal_) + worth(Relation::recent, recent_step_);
}

void Contexts::record(const Outlook& outlook, const Edge& edge) {
  for_each_key(outlook, edge, [&](std::uint64_t key, double /*worth*/) { tried_.insert(key); });
}

}  // namespace misstep
