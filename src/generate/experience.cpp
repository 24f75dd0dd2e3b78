#include "experience.hpp"

#include <algorithm>

#include "priors.hpp"

namespace misstep {
namespace {

constexpr std::uint16_t highest_target = 640;

std::uint64_t arguments_key(const Edge& edge) {
  return edge.call.arguments_hash(mixed(3, index_of(edge.item)));
}

std::uint64_t configuration_key(const Configuration& from, const Edge& edge) {
  return mixed(mixed(arguments_key(edge), index_of(edge.call.entity)), from.hash());
}

// The share of the faults that need a high tally which a tally of `reached` would show.
double share_shown(std::size_t tally, double reached) {
  const double usual = tally == Recent::refused ? 12 : 5;
  return reached * reached / (reached * reached + usual * usual);
}

}  // namespace

// The nearer the target, the more each step is worth, so that a climb once begun is finished.
double Experience::Ladder::gain(std::uint32_t done) const {
  if (done >= target) return 0;
  const double new_record = done > 0 && done >= best ? worth / static_cast<double>(target) : 0;
  return new_record + worth * prior::fading(setbacks / 16) / (target - done);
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
  by_event_.assign(model_.events.size(), {});
  by_state_.assign(model_.states.size(), {});
  contexts_.emplace(model_, layout_);
  pairings_.emplace(layout_);
  marks_.emplace(model_, layout_);
  variants_.emplace(items_.size());
  attractions_.assign(model_.states.size(), std::nullopt);
  highest_level_ = steps_ = 0;
  urgency_ = 1;
  set_worths(seed);
}

void Experience::set_worths(std::uint64_t seed) {
  const auto moves = [](const Layout::Item& item) { return item.from != item.to; };
  const auto moving = static_cast<double>(std::ranges::count_if(layout_.items(), moves));
  const double staying = std::max(1.0, layout_.existing_count() - moving);
  for (const ItemId id : items_.ids()) {
    const Layout::Item& item = layout_.items()[id];
    Known& known = items_[id];
    known.cell_worth = static_cast<float>(item.accepts() ? prior::valid_cell / layout_.valid_count()
                                                         : prior::invalid_cell / layout_.invalid_count());
    known.cell_worth *= static_cast<float>(1 + prior::remote * (2 * layout_.remoteness(item.from) - 1));
    const double repeats = item.from == item.to     ? prior::streak / staying * (item.accepts() ? 3 : 1)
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
  }
}

// One that was sent may still not be covered: its reply was lost, or the system took another alternative.
double Experience::untried_worth(const Known& known) const {
  return known.covered ? 0
                       : (known.attempts == 0 ? urgency_ : 1) * known.cell_worth *
                             prior::fading(known.attempts) * prior::fading(known.attempts);
}

double Experience::gain(const Configuration& from, const Edge& edge, const Footprints& footprints,
                        const Contexts::Outlook& outlook, Repeats repeats) const {
  const Known& known = items_[edge.item];
  if (edge.effect == Effect::unclear) return untried_worth(known) / 2;

  const Recent& recent = outlook.recent;
  const Layout::Item& item = layout_.items()[edge.item];
  double gain = known.ladder.gain(item.from != item.to ? footprints.count_of(edge.item) + repeats.times
                                  : recent.last[0] == edge.item ? recent.streak
                                                                : 0);
  if (!repeats.alike) gain += contexts_->gain(outlook, edge);
  if (repeats.times == 0) {
    gain += untried_worth(known) + pairings_->gain(edge.item, footprints.trail) + gain_of_past(edge, recent) +
            gain_of_variant(from, edge);
    if (known.attempts == 0) gain += gain_of_groups(item, repeats);
  }
  return gain * known.emphasis;
}

// One mistake often spoils a whole row or column of the table, and the first few of its cells show that.
double Experience::gain_of_groups(const Layout::Item& item, Repeats repeats) const {
  if (!item.event) return 0;
  const std::size_t side = item.accepts() ? 1 : 0;
  return (prior::whole_event * prior::fading(by_event_[*item.event][side] + repeats.of_event) /
              static_cast<double>(by_event_.size()) +
          prior::whole_state * prior::fading(by_state_[item.from][side] + repeats.of_state) /
              static_cast<double>(by_state_.size())) /
         2;
}

double Experience::gain_of_variant(const Configuration& from, const Edge& edge) const {
  double share = 0;
  if (!edge.call.arguments.empty() && !variants_->has(arguments_key(edge))) share += prior::arguments;
  if (model_.has_more_than_a_state() && !variants_->has(configuration_key(from, edge)))
    share += prior::configuration;
  const Known& known = items_[edge.item];
  return share > 0 ? share * known.cell_worth * prior::fading(known.variants / 8) : 0;
}

// What the whole of the sequence so far may have left behind.
double Experience::gain_of_past(const Edge& edge, const Recent& recent) const {
  const Known& known = items_[edge.item];
  double gain = marks_->gain(edge.item, recent.marks);
  for (std::size_t tally = 0; tally < prior::tally.size(); ++tally) {
    if (recent.tallies[tally] > known.tallies[tally])
      gain += prior::tally[tally] *
              (share_shown(tally, recent.tallies[tally]) - share_shown(tally, known.tallies[tally]));
  }
  return gain * layout_.share_of(edge.item);
}

bool Experience::is_tried(const Edge& edge) const {
  return edge.call.arguments.empty() ? items_[edge.item].attempts > 0 : variants_->has(arguments_key(edge));
}

void Experience::record(const Configuration& from, const Edge& edge, Footprints& footprints) {
  Known& known = items_[edge.item];
  const Layout::Item& item = layout_.items()[edge.item];
  if (known.attempts++ == 0 && item.event) {
    ++by_event_[*item.event][item.accepts() ? 1 : 0];
    ++by_state_[item.from][item.accepts() ? 1 : 0];
  }
  attractions_[item.from].reset();
  raise_urgency();
  record_variant(from, edge);
  record_past(edge, footprints.recent);
  contexts_->record(contexts_->outlook(footprints.recent), edge);
  pairings_->record(edge.item, footprints.trail);
  footprints.recent = footprints.recent.after(edge);
  if (item.from == item.to) {
    known.ladder.record(footprints.recent.streak);
  } else {
    if (footprints.counts.size() <= index_of(edge.item)) footprints.counts.resize(index_of(edge.item) + 1);
    known.ladder.record(++footprints.counts[index_of(edge.item)]);
  }
  highest_level_ = std::max<std::size_t>(highest_level_, known.ladder.target);
}

// People read coverage as well as findings, so the last untried cells must not wait for ever longer repeats.
void Experience::raise_urgency() {
  constexpr double most = 16;
  const std::size_t half_pass = 1 + items_.size() / 2;
  if (++steps_ % half_pass != 0 || urgency_ >= most) return;
  urgency_ *= prior::urgency;
  attractions_.assign(attractions_.size(), std::nullopt);
}

void Experience::record_variant(const Configuration& from, const Edge& edge) {
  const bool new_arguments = !edge.call.arguments.empty() && variants_->insert(arguments_key(edge));
  const bool new_configuration =
      model_.has_more_than_a_state() && variants_->insert(configuration_key(from, edge));
  std::uint16_t& variants = items_[edge.item].variants;
  if ((new_arguments || new_configuration) && variants < UINT16_MAX) ++variants;
}

void Experience::record_past(const Edge& edge, const Recent& recent) {
  Known& known = items_[edge.item];
  for (std::size_t tally = 0; tally < known.tallies.size(); ++tally)
    known.tallies[tally] = std::max(known.tallies[tally], static_cast<std::uint16_t>(recent.tallies[tally]));
  marks_->record(edge.item, recent.marks);
}

void Experience::record_covered(ItemId item) {
  items_[item].covered = true;
}

const Experience::Attraction& Experience::attraction_of(StateId state) {
  if (!attractions_[state]) attractions_[state] = attraction_of(layout_.items_of(state));
  return *attractions_[state];
}

Experience::Attraction Experience::attraction_of(std::span<const ItemId> items, const Trail* trail) const {
  const auto own_attraction = [&](ItemId id) {
    const Known& known = items_[id];
    const Attraction once{
        known.emphasis * (untried_worth(known) + (trail != nullptr ? pairings_->gain(id, *trail) : 0)), 1};
    if (known.attempts == 0) return once;
    const Layout::Item& item = layout_.items()[id];
    const double target = known.ladder.target;
    // A lap of a cycle takes a few steps, though its other transitions are counted up on the way.
    const Attraction climb{once.gain + known.emphasis * known.ladder.gain(0) * target,
                           item.from == item.to ? target : 3 * target};
    return once.rate(0) > climb.rate(0) ? once : climb;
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
