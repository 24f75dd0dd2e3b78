#include "state_names.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {

StateNamer::StateNamer(const Chart& chart, const Hierarchy& hierarchy)
    : chart_(chart), hierarchy_(hierarchy) {
  for (const Place& place : chart.places) ++written_[place.name];
}

std::string StateNamer::label(PlaceId place) const {
  const std::string& name = chart_.places[place].name;
  return written_.at(name) > 1 ? chart_.path(place) : name;
}

State StateNamer::state_for(const Standing& standing) {
  State state;
  std::vector<std::string> leaves;
  for (const PlaceId id : hierarchy_.innermost_first(standing)) {
    if (id == root_place) continue;
    const Place& place = chart_.places[id];
    if (leaves.empty()) state.location = place.location;
    if (chart_.is_leaf(id)) leaves.push_back(label(id));
    state.aliases.push_back(place.name);
    std::ranges::copy(place.aliases, std::back_inserter(state.aliases));
    if (place.parent != root_place) state.aliases.push_back(chart_.path(id));
  }
  std::vector<std::string> remembered;
  remembered.reserve(standing.remembered.size());
  for (const PlaceId place : standing.remembered) remembered.push_back(label(place));
  std::string name = joined(leaves, " + ");
  if (!remembered.empty()) name += fmt::format(" (from {})", joined(remembered, ", "));

  state.name = name;
  while (given_[state.name]++ > 0) state.name = fmt::format("{} #{}", name, given_[name]++);
  std::erase(state.aliases, state.name);
  return state;
}

}  // namespace misstep
