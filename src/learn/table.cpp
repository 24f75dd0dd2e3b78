#include "misstep/learn/table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "misstep/model/state_groups.hpp"

namespace misstep {
namespace {

// The states that no word tells apart.
StateGroups equivalent_groups(const LearnedTable& table) {
  const auto behaviour_of = [&](StateId state, const StateGroups& groups) {
    std::vector<std::pair<Response, std::uint32_t>> behaviour;
    for (const auto& [response, to] : table.rows[state].cells)
      behaviour.emplace_back(response, response.goes_on() ? groups[to] : 0);
    return behaviour;
  };
  return *refined(StateGroups(table.rows.size()), SIZE_MAX, behaviour_of);
}

}  // namespace

std::string to_text(const Response& response) {
  static constexpr std::array<std::string_view, 7> kinds{
      "accepted", "refused",     "not sent, for want of a value", "the connection is gone", "failed",
      "varies",   "not explored"};
  std::string text(kinds[static_cast<std::size_t>(response.kind)]);
  if (!response.state.empty()) text += ", state " + response.state;
  if (!response.output.empty()) text += (response.goes_on() ? ", output " : ": ") + response.output;
  return text;
}

LearnedTable without_nameless_twins(const LearnedTable& table) {
  const auto nameless = std::ranges::count(table.rows, "", &LearnedTable::Row::shown);
  if (nameless == 0 || nameless == std::ssize(table.rows)) return table;
  const StateGroups groups = equivalent_groups(table);
  LearnedTable merged;
  Indexed<StateId, StateId> renumbered;
  std::map<std::uint32_t, std::vector<StateId>> kept_by_group;
  for (const StateId state : table.rows.ids()) {
    const LearnedTable::Row& row = table.rows[state];
    std::vector<StateId>& kept = kept_by_group[groups[state]];
    if (!kept.empty() && (row.shown.empty() || merged.rows[kept.front()].shown.empty())) {
      if (!row.shown.empty()) merged.rows[kept.front()].shown = row.shown;
      renumbered.add(kept.front());
      continue;
    }
    kept.push_back(merged.rows.add(row));
    renumbered.add(kept.back());
  }
  for (LearnedTable::Row& row : merged.rows) {
    for (LearnedTable::Cell& cell : row.cells) cell.to = renumbered[cell.to];
  }
  merged.variations = table.variations;
  for (LearnedTable::Variation& variation : merged.variations) variation.state = renumbered[variation.state];
  return merged;
}

}  // namespace misstep
