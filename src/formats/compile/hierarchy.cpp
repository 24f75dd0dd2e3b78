#include "hierarchy.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/formats/limits.hpp"

namespace misstep {
namespace {

void insert_sorted(std::vector<PlaceId>& places, PlaceId place) {
  places.insert(std::ranges::lower_bound(places, place), place);
}

}  // namespace

bool Standing::is_active(PlaceId place) const {
  return std::ranges::binary_search(active, place);
}

Hierarchy::Hierarchy(const Chart& chart)
    : chart_(chart), memory_(chart.places.size(), History::none), sources_(chart.places.size()) {
  for (const PlaceId id : chart.places.ids()) {
    const Place& place = chart.places[id];
    if (place.regions.size() > 1 || chart.done_cell(id) != nullptr) plain_ = false;
    remember(id, place.history);
    for (const ChartCell& cell : place.cells) note_arrows(id, cell.alternatives);
  }
}

void Hierarchy::note_arrows(PlaceId from, const std::vector<Alternative>& alternatives) {
  for (const Alternative& alternative : alternatives) {
    if (alternative.to) sources_[outermost_around(*alternative.to)].push_back(outermost_around(from));
    if (alternative.to && alternative.history) remember(*alternative.to, *alternative.history);
    note_arrows(alternative.to.value_or(from), alternative.then);
    note_arrows(from, alternative.interrupted);
  }
}

PlaceId Hierarchy::outermost_around(PlaceId place) const {
  return toward(root_place, place).value_or(root_place);
}

bool Hierarchy::may_return(PlaceId from, PlaceId to) const {
  std::vector<bool>& leading = leading_to_.try_emplace(to, sources_.size()).first->second;
  for (std::vector<PlaceId> waiting{to}; !waiting.empty();) {
    const PlaceId place = waiting.back();
    waiting.pop_back();
    if (leading[index_of(place)]) continue;
    leading[index_of(place)] = true;
    std::ranges::copy(sources_[place], std::back_inserter(waiting));
  }
  return leading[index_of(from)] || leading[index_of(root_place)];  // the cells of "*" are in every state
}

Standing Hierarchy::with_useful_memory(Standing standing) const {
  std::erase_if(standing.remembered, [&](PlaceId place) {
    return !may_return(outermost_around(standing.active.back()), outermost_around(place));
  });
  return standing;
}

void Hierarchy::remember(PlaceId composite, History history) {
  if (chart_.is_leaf(composite) || history <= memory_[composite]) return;
  plain_ = false;
  memory_[composite] = history;
  if (history != History::deep) return;
  for (const Region& region : chart_.places[composite].regions) {
    for (const PlaceId inner : region.states) remember(inner, history);
  }
}

std::optional<PlaceId> Hierarchy::member_of(const std::vector<PlaceId>& places, PlaceId parent,
                                            std::size_t region) const {
  for (const PlaceId id : places) {
    const Place& place = chart_.places[id];
    if (id != root_place && place.parent == parent && place.region == region) return id;
  }
  return std::nullopt;
}

// The substate of `composite` that is or holds `target`.
std::optional<PlaceId> Hierarchy::toward(PlaceId composite, PlaceId target) const {
  for (; target != root_place; target = chart_.places[target].parent) {
    if (chart_.places[target].parent == composite) return target;
  }
  return std::nullopt;
}

std::vector<Move> Hierarchy::go(Move move, PlaceId target, std::optional<History> history) const {
  const Goal goal{target, history};
  if (move.standing.is_active(target)) {
    leave_regions(move, target);
    return enter_regions(std::move(move), target, goal, false);
  }
  PlaceId outermost = target;
  while (!move.standing.is_active(chart_.places[outermost].parent))
    outermost = chart_.places[outermost].parent;
  const Place& place = chart_.places[outermost];
  if (const auto left = member_of(move.standing.active, place.parent, place.region)) leave(move, *left);
  return enter(std::move(move), outermost, goal, false);
}

void Hierarchy::leave(Move& move, PlaceId place) const {
  leave_regions(move, place);
  std::erase(move.standing.active, place);
}

void Hierarchy::leave_regions(Move& move, PlaceId composite) const {
  const std::vector<Region>& regions = chart_.places[composite].regions;
  // A composite that has run to its end has nothing to resume.
  const bool resumable = memory_[composite] != History::none &&
                         (chart_.done_cell(composite) == nullptr || !is_done(move.standing, composite));
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const auto left = member_of(move.standing.active, composite, region);
    if (!left) continue;
    leave(move, *left);
    // Remembering the start would only split one state of the flat model into two that behave alike.
    if (resumable && regions[region].starts != std::vector{*left})
      insert_sorted(move.standing.remembered, *left);
  }
}

std::vector<Move> Hierarchy::enter(Move move, PlaceId place, const Goal& goal, bool resuming) const {
  insert_sorted(move.standing.active, place);
  if (move.standing.active.size() > most_active_states + 1) {
    throw InputError(chart_.places[place].location,
                     fmt::format("at most {} states may be active at once", most_active_states),
                     "test independent regions as separate models");
  }
  move.entered.push_back(place);
  return enter_regions(std::move(move), place, goal, resuming);
}

std::vector<Move> Hierarchy::enter_regions(Move move, PlaceId composite, const Goal& goal,
                                           bool resuming) const {
  const Place& place = chart_.places[composite];
  History history = resuming ? History::deep : place.history;
  if (composite == goal.target) history = goal.history.value_or(history);
  const std::optional<PlaceId> aimed_at = toward(composite, goal.target);

  std::vector<Move> moves;
  moves.push_back(std::move(move));
  for (std::size_t region = 0; region < place.regions.size(); ++region) {
    std::vector<Move> further;
    for (Move& partial : moves) {
      const auto remembered = member_of(partial.standing.remembered, composite, region);
      if (remembered) std::erase(partial.standing.remembered, *remembered);
      const bool aimed = aimed_at && chart_.places[*aimed_at].region == region;
      std::vector<PlaceId> choices = place.regions[region].starts;
      if (remembered && history != History::none) choices = {*remembered};
      if (aimed) choices = {*aimed_at};
      for (const PlaceId choice : choices) {
        std::ranges::move(enter(partial, choice, goal, !aimed && history == History::deep),
                          std::back_inserter(further));
        if (further.size() <= most_ways) continue;
        throw InputError(place.location,
                         fmt::format("'{}' can start in more than {} ways", place.name, most_ways),
                         "give each region one start");
      }
    }
    moves = std::move(further);
  }
  return moves;
}

void Hierarchy::collect(const Standing& standing, PlaceId place, std::vector<PlaceId>& order) const {
  for (std::size_t region = 0; region < chart_.places[place].regions.size(); ++region) {
    if (const auto inner = member_of(standing.active, place, region)) collect(standing, *inner, order);
  }
  order.push_back(place);
}

std::vector<PlaceId> Hierarchy::innermost_first(const Standing& standing) const {
  std::vector<PlaceId> order;
  collect(standing, root_place, order);
  return order;
}

bool Hierarchy::is_done(const Standing& standing, PlaceId composite) const {
  return std::ranges::none_of(standing.active, [&](PlaceId place) {
    return place != composite && chart_.is_within(place, composite) && chart_.has_way_out(place);
  });
}

}  // namespace misstep
