#include "table_view.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "wording.hpp"

namespace misstep {
namespace {

// The place in mark_looks, or its size for a character that is no mark.
std::size_t urgency_rank(char mark) {
  return static_cast<std::size_t>(
      std::ranges::find(mark_looks, static_cast<CellMark>(mark), &MarkLook::mark) - mark_looks.begin());
}

std::vector<std::size_t> most_urgent(const std::vector<std::size_t>& ranks, std::size_t most) {
  std::vector<std::size_t> indexes(ranks.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  std::ranges::stable_sort(indexes, {}, [&](std::size_t index) { return ranks[index]; });
  indexes.resize(std::min(indexes.size(), most));
  std::ranges::sort(indexes);
  return indexes;
}

std::vector<MarkLook> legend_of(const Table& table, const TableView& view) {
  std::array<bool, mark_looks.size()> shown{};
  for (const std::size_t state : view.states) {
    for (const std::size_t event : view.events) shown.at(urgency_rank(table.marks[state][event])) = true;
  }
  std::vector<MarkLook> legend;
  for (std::size_t rank = 0; rank < shown.size(); ++rank) {
    if (shown[rank] && (legend.empty() || legend.back().symbol != mark_looks[rank].symbol))
      legend.push_back(mark_looks[rank]);
  }
  return legend;
}

std::string omission_of(const Table& table, const TableView& view) {
  std::vector<std::string> parts;
  const auto add = [&](std::size_t shown, std::size_t all, std::string_view noun) {
    if (shown < all) parts.push_back(fmt::format("{} of {}", grouped(shown), counted(all, noun)));
  };
  add(view.states.size(), table.states.size(), "state");
  add(view.events.size(), table.events.size(), "event");
  return parts.empty()
             ? ""
             : joined(parts, " and ") + " are shown: those with failures or gaps come before the rest.";
}

}  // namespace

bool is_cell_mark(char mark) {
  return urgency_rank(mark) < mark_looks.size();
}

const MarkLook& look_of(char mark) {
  return mark_looks.at(urgency_rank(mark));
}

TableView view_of(const Table& table, std::size_t most_states, std::size_t most_events) {
  std::vector<std::size_t> state_ranks(table.states.size(), mark_looks.size());
  std::vector<std::size_t> event_ranks(table.events.size(), mark_looks.size());
  for (std::size_t state = 0; state < state_ranks.size(); ++state) {
    for (std::size_t event = 0; event < event_ranks.size(); ++event) {
      const std::size_t rank = urgency_rank(table.marks[state][event]);
      state_ranks[state] = std::min(state_ranks[state], rank);
      event_ranks[event] = std::min(event_ranks[event], rank);
    }
  }
  TableView view{most_urgent(state_ranks, most_states), most_urgent(event_ranks, most_events)};
  view.legend = legend_of(table, view);
  view.omission = omission_of(table, view);
  return view;
}

}  // namespace misstep
