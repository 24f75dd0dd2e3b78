#include "experience.hpp"

#include <algorithm>

#include "priors.hpp"

namespace misstep {
namespace {

constexpr std::uint16_t highest_target = 640;

std::uint64_t neighbour_key(ItemId previous, ItemId item) {
  return mixed(mixed(2, index_of(previous)), index_of(item));
}

std::uint64_t soon_after_key(ItemId earlier, ItemId item) {
  return mixed(mixed(4, index_of(earlier)), index_of(item));
}

std::uint64_t arguments_key(const Edge& edge) {
  std::uint64_t key = mixed(3, index_of(edge.item));
  for (const Value& argument : edge.call.arguments) key = mixed(key, argument.hash());
  return key;
}

std::uint64_t configuration_key(const Configuration& from, const Edge& edge) {
  return mixed(mixed(arguments_key(edge), index_of(edge.call.entity)), from.hash());
}

bool has_more_than_a_state(const Configuration& configuration) {
  return !configuration.values.empty() || configuration.states.size() > 1;
}

// What keeps coming to nothing is soon worth little.
double fading(std::uint32_t tries) {
  return 1.0 / ((1.0 + tries) * (1.0 + tries));
}

}  // namespace

// The nearer the target, the more each step is worth, so that a climb once begun is finished.
double Experience::Ladder::gain(std::uint32_t done) const {
  if (done >= target) return 0;
  const double new_record = done > 0 && done >= best ? worth / static_cast<double>(target) : 0;
  return new_record + worth * fading(setbacks / 16) / (target - done);
}

void Experience::Ladder::record(std::uint32_t done) {
  // A climb that was left half-way counts against it, and so does each beginning where a guard may be in the
  // way.
  setbacks += done == (target + 1U) / 2 ? 4 : done == 1 && guarded ? 1 : 0;
  best = std::max(best, done);
  if (done < target) return;
  worth *= target < highest_target ? static_cast<float>(1 - prior::within_next_level) : 0;
  target = std::min<std::uint16_t>(highest_target, target * 2);
  setbacks = 0;
}

Experience::Experience(const Model& model, const Layout& layout, const Abilities& abilities,
                       std::uint64_t seed)
    : model_(model), layout_(layout), abilities_(abilities) {
  start_over(seed);
}

void Experience::start_over(std::uint64_t seed) {
  items_.assign(layout_.items().size(), {});
  causes_.assign(1, {});
  attractions_.assign(model_.states.size(), std::nullopt);
  highest_level_ = 0;
  tried_.assign(std::clamp<std::size_t>(items_.size() * 4096 + 1, 1 << 18, 1 << 24) - 1, false);
  tried_count_ = 0;
  set_worths(seed);
  set_open_pairs();
}

void Experience::set_worths(std::uint64_t seed) {
  const auto count = [&](auto&& test) {
    return std::max(1.0, static_cast<double>(std::ranges::count_if(layout_.items(), test)));
  };
  const double all = count([](const Layout::Item& item) { return item.exists(); });
  const double valid = count([](const Layout::Item& item) { return item.accepts(); });
  const double moving = count([](const Layout::Item& item) { return item.from != item.to; });
  // In a table that is nearly all of one sort, the few cells of the other are not each that much likelier to
  // be wrong.
  const double invalid = std::max(all - valid, all / 2);
  const double causes = all / 2;
  for (const ItemId id : items_.ids()) {
    const Layout::Item& item = layout_.items()[id];
    Known& known = items_[id];
    const double peers = item.accepts() ? valid : invalid;
    known.cell_worth = static_cast<float>((item.accepts() ? prior::valid_cell : prior::invalid_cell) / peers);
    known.pair_worth = static_cast<float>(
        (item.accepts() ? prior::shows_in_valid_cell : 1 - prior::shows_in_valid_cell) / peers / causes);
    const double repeats = item.from == item.to
                               ? prior::streak / (all - moving + 1) * (item.accepts() ? 3 : 1)
                           : layout_.is_one_way(id) ? 0
                                                    : prior::count / moving;
    known.ladder.worth = static_cast<float>(abilities_.mix.repeat * repeats * prior::within_next_level);
    known.ladder.target = prior::first_level;
    known.ladder.guarded = !model_.variables.empty();
    // A little noise breaks ties, differently for each seed.
    const double noise = 1 + static_cast<double>(mixed(seed, index_of(id)) % 1024) / 1024 * 0.05;
    known.emphasis =
        static_cast<float>(noise * (item.accepts() ? abilities_.mix.valid : abilities_.mix.invalid) *
                           (item.event ? abilities_.events[*item.event].weight : 1));
    if (item.accepts()) transitions_.set(bit_of(id));
  }
  for (std::size_t i = 0; i < chain_worths_.size(); ++i)
    chain_worths_[i] = prior::chain[i] / layout_.chain_count(i + 2);
  // A step has about as many possible neighbours as its state has cells, and three times as many near ones.
  const double to_neighbours = causes / static_cast<double>(model_.events.size());
  neighbour_worth_ = prior::previous_step * to_neighbours;
  soon_after_worth_ = prior::recent_step * to_neighbours / 3;
}

void Experience::set_open_pairs() {
  if (items_.size() >
      ItemBits().size()) {  // items that share a bit cannot be told apart, so each is given the average
    for (Known& known : items_) known.open_pairs = static_cast<float>(2 / static_cast<double>(items_.size()));
    return;
  }
  for (const ItemId earlier : items_.ids()) {
    const std::vector<bool> reachable = layout_.reachable_from(layout_.items()[earlier].to);
    for (const ItemId later : items_.ids()) {
      const Layout::Item& item = layout_.items()[later];
      if (item.exists() && reachable[index_of(item.from)])
        items_[earlier].open_pairs += items_[later].pair_worth;
    }
  }
}

// One that was sent may still not be covered: its reply was lost, or the system took another alternative.
double Experience::untried_worth(const Known& known) {
  return known.covered ? 0 : known.cell_worth * fading(known.attempts) * fading(known.attempts);
}

double Experience::gain(const Configuration& from, const Edge& edge, const Footprints& footprints,
                        const Recent& recent) const {
  const Known& known = items_[edge.item];
  if (edge.effect == Effect::unclear) return untried_worth(known) / 2;

  const Causes& causes = causes_[known.causes];
  double pairs = prior::earlier_cause * static_cast<double>((recent.seen & ~causes.after).count());
  if (edge.effect == Effect::accept) {
    pairs +=
        prior::missing_cause * static_cast<double>((transitions_ & ~recent.seen & ~causes.without).count());
  }
  double gain = untried_worth(known) + pairs * known.pair_worth + novelty(from, edge, recent);
  if (!recent.seen[bit_of(edge.item)]) {
    gain += prior::preparation * prior::earlier_cause * std::max(0.0F, known.open_pairs) *
            fading(known.fruitless);
  }
  const Layout::Item& item = layout_.items()[edge.item];
  gain += known.ladder.gain(item.from != item.to           ? footprints.count_of(edge.item)
                            : recent.previous == edge.item ? recent.streak
                                                           : 0);
  return gain * known.emphasis;
}

double Experience::gain_right_after(ItemId previous, ItemId item) const {
  if (has(neighbour_key(previous, item))) return 0;
  return (neighbour_worth_ + (has(soon_after_key(previous, item)) ? 0 : soon_after_worth_)) *
         items_[item].pair_worth;
}

double Experience::novelty(const Configuration& from, const Edge& edge, const Recent& recent) const {
  const Known& known = items_[edge.item];
  double gain = recent.previous ? gain_right_after(*recent.previous, edge.item) : 0;
  for (const std::optional<ItemId>& earlier : recent.earlier) {
    if (earlier && !has(soon_after_key(*earlier, edge.item))) gain += soon_after_worth_ * known.pair_worth;
  }
  for (std::size_t i = 0; edge.effect == Effect::accept && i < chain_worths_.size() && recent.chains[i] != 0;
       ++i) {
    if (!has(mixed(recent.chains[i], index_of(edge.item)))) gain += chain_worths_[i];
  }
  const double variant_worth = known.cell_worth * fading(known.variants / 8);
  if (!edge.call.arguments.empty() && !has(arguments_key(edge))) gain += prior::arguments * variant_worth;
  if (has_more_than_a_state(from) && !has(configuration_key(from, edge)))
    gain += prior::configuration * variant_worth;
  return gain;
}

bool Experience::is_tried(const Edge& edge) const {
  return edge.call.arguments.empty() ? items_[edge.item].attempts > 0 : has(arguments_key(edge));
}

void Experience::record(const Configuration& from, const Edge& edge, Footprints& footprints) {
  Known& known = items_[edge.item];
  const Layout::Item& item = layout_.items()[edge.item];
  ++known.attempts;
  attractions_[item.from].reset();
  record_novelty(from, edge, footprints.recent);
  record_pairs(edge.item, footprints.recent);
  footprints.recent = footprints.recent.after(edge.item, edge.effect == Effect::accept);
  if (item.from == item.to) {
    known.ladder.record(footprints.recent.streak);
  } else {
    if (footprints.counts.size() <= index_of(edge.item)) footprints.counts.resize(index_of(edge.item) + 1);
    known.ladder.record(++footprints.counts[index_of(edge.item)]);
  }
  highest_level_ = std::max<std::size_t>(highest_level_, known.ladder.target);
}

void Experience::record_novelty(const Configuration& from, const Edge& edge, const Recent& recent) {
  if (recent.previous) insert(neighbour_key(*recent.previous, edge.item));
  for (const std::optional<ItemId>& earlier : {recent.previous, recent.earlier[0], recent.earlier[1]}) {
    if (earlier) insert(soon_after_key(*earlier, edge.item));
  }
  for (const std::uint64_t chain : recent.chains) {
    if (edge.effect == Effect::accept && chain != 0) insert(mixed(chain, index_of(edge.item)));
  }
  const bool new_arguments = !edge.call.arguments.empty() && insert(arguments_key(edge));
  const bool new_configuration = has_more_than_a_state(from) && insert(configuration_key(from, edge));
  std::uint16_t& variants = items_[edge.item].variants;
  if ((new_arguments || new_configuration) && variants < UINT16_MAX) ++variants;
}

void Experience::record_pairs(ItemId item, const Recent& recent) {
  Known& known = items_[item];
  if (known.causes == 0) {
    known.causes = static_cast<std::uint32_t>(causes_.size());
    causes_.emplace_back();
  }
  Causes& causes = causes_[known.causes];
  const ItemBits fresh = recent.seen & ~causes.after;
  if (items_.size() <= fresh.size() && fresh.any()) {
    for (const ItemId earlier : items_.ids()) {
      if (!fresh[index_of(earlier)]) continue;
      items_[earlier].open_pairs -= known.pair_worth;
      items_[earlier].fruitless = 0;
    }
  }
  causes.after |= recent.seen;
  causes.without |= ~recent.seen;
  if (!recent.seen[bit_of(item)] && known.fruitless < UINT16_MAX) ++known.fruitless;
}

bool Experience::insert(std::uint64_t key) {
  if (has(key)) return false;
  if (++tried_count_ > tried_.size() / 4) {  // too full to tell what is new
    tried_.assign(tried_.size(), false);
    tried_count_ = 0;
  }
  tried_[key % tried_.size()] = true;
  return true;
}

void Experience::record_covered(ItemId item) {
  items_[item].covered = true;
}

const Experience::Attraction& Experience::attraction_of(StateId state) {
  if (!attractions_[state]) attractions_[state] = attraction_of(layout_.items_of(state));
  return *attractions_[state];
}

Experience::Attraction Experience::attraction_of(std::span<const ItemId> items) const {
  const auto own_attraction = [&](ItemId id) {
    const Known& known = items_[id];
    if (known.attempts == 0) return Attraction{known.emphasis * untried_worth(known), 1};
    const Layout::Item& item = layout_.items()[id];
    const double target = known.ladder.target;
    // A lap of a cycle takes a few steps, though its other transitions are counted up on the way.
    return Attraction{known.emphasis * (untried_worth(known) + known.ladder.gain(0) * target),
                      item.from == item.to ? target : 3 * target};
  };
  double best_rate = 0;
  for (const ItemId item : items) best_rate = std::max(best_rate, own_attraction(item).rate(0));
  Attraction all{0, 0.01};
  for (const ItemId item : items) {
    const Attraction own = own_attraction(item);
    if (own.rate(0) >= best_rate / 2) all = {all.gain + own.gain, all.steps + own.steps};
  }
  return all;
}

}  // namespace misstep
