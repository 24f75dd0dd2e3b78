#include "misstep/learn/table.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace misstep {
namespace {

// The same number for states that no word tells apart, by Moore's refinement.
Indexed<StateId, std::size_t> behaviours(const LearnedTable& table) {
  Indexed<StateId, std::size_t> classes(table.rows.size());
  for (std::size_t count = 0;;) {
    std::map<std::vector<std::pair<Response, std::size_t>>, std::size_t> numbers;
    Indexed<StateId, std::size_t> refined;
    for (const LearnedTable::Row& row : table.rows) {
      std::vector<std::pair<Response, std::size_t>> signature;
      for (const auto& [response, to] : row.cells)
        signature.emplace_back(response, response.goes_on() ? classes[to] : 0);
      refined.add(numbers.try_emplace(std::move(signature), numbers.size()).first->second);
    }
    if (std::exchange(count, numbers.size()) == numbers.size()) return classes;
    classes = std::move(refined);
  }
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
  const Indexed<StateId, std::size_t> classes = behaviours(table);
  LearnedTable merged;
  Indexed<StateId, StateId> renumbered;
  std::map<std::size_t, std::vector<StateId>> kept_by_class;
  for (const StateId state : table.rows.ids()) {
    const LearnedTable::Row& row = table.rows[state];
    std::vector<StateId>& kept = kept_by_class[classes[state]];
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
