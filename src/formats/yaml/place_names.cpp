#include "place_names.hpp"

#include <algorithm>

namespace misstep {
namespace {

// From the outermost state down to `place`.
std::vector<PlaceId> lineage(const Chart& chart, PlaceId place) {
  std::vector<PlaceId> line;
  for (; place != root_place; place = chart.places[place].parent) line.push_back(place);
  std::ranges::reverse(line);
  return line;
}

}  // namespace

PlaceNames::PlaceNames(const Chart& chart) : chart_(chart) {
  for (const PlaceId place : chart.places.ids()) {
    if (place == root_place) continue;
    by_name_[chart.places[place].name].push_back(place);
    const std::string path = chart.path(place);
    if (chart.places[place].parent == root_place) {
      by_path_["." + path].push_back(place);
      continue;
    }
    by_path_[path].push_back(place);
    const std::string tail = chart.places[chart.places[place].parent].name + "." + chart.places[place].name;
    if (tail != path) by_path_[tail].push_back(place);
  }
}

// As in a block-structured language: the state's own substates, then its siblings, then its parent's, and
// only then states inside other composites.
std::size_t PlaceNames::nearness(PlaceId from, PlaceId to) const {
  const Place& target = chart_.places[to];
  if (!chart_.is_within(from, target.parent)) return 0;
  const std::vector<PlaceId> line = lineage(chart_, from);
  const std::size_t depth = lineage(chart_, target.parent).size();
  const bool same_region = depth < line.size() && chart_.places[line[depth]].region == target.region;
  return 2 * depth + (same_region ? 2 : 1);
}

std::vector<PlaceId> PlaceNames::find(const std::string& name, PlaceId from) const {
  const auto& index = by_name_.contains(name) ? by_name_ : by_path_;
  const auto found = index.find(name);
  if (found == index.end()) return {};
  if (found->second.size() == 1) return found->second;
  std::vector<PlaceId> nearest;
  std::size_t best = 0;
  for (const PlaceId place : found->second) {
    const std::size_t near = nearness(from, place);
    if (near > best) nearest.clear();
    best = std::max(best, near);
    if (near == best) nearest.push_back(place);
  }
  return nearest;
}

}  // namespace misstep
