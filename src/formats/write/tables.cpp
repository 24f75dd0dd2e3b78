#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "labels.hpp"
#include "misstep/core/text.hpp"
#include "writers.hpp"

namespace misstep {
namespace {

std::string next_text(const Chart& chart, const Alternative& alternative) {
  if (alternative.effect == Effect::accept) return chart.places[*alternative.to].name;
  if (alternative.effect == Effect::refuse) return "refuse";
  return alternative.effect == Effect::skip ? "skip" : "?";
}

// One line for each alternative, and for each output that it allows.
std::string grid_cell(const Chart& chart, const ChartCell& cell) {
  std::vector<std::string> lines;
  for (const Alternative& alternative : cell.alternatives) {
    const std::string guard = guard_text(alternative);
    const std::string line = (guard.empty() ? "" : "[" + guard + "] ") + next_text(chart, alternative);
    if (alternative.outputs.empty()) lines.push_back(line);
    for (const std::string& output : output_texts(alternative))
      lines.push_back(fmt::format("{} / {}", line, output));
  }
  return joined(lines, "\n");
}

// Of those from `first` on.
void drop_empty_columns(TextRows& rows, std::size_t first) {
  for (std::size_t column = rows.front().size(); column-- > first;) {
    if (!std::ranges::all_of(rows | std::views::drop(1),
                             [&](const auto& row) { return row[column].empty(); }))
      continue;
    for (std::vector<std::string>& row : rows) row.erase(row.begin() + static_cast<long>(column));
  }
}

}  // namespace

TextRows grid_of(const Chart& chart) {
  TextRows rows{{"state"}};
  std::map<Trigger, std::size_t> columns;
  const auto add_column = [&](const Trigger& trigger) {
    if (columns.try_emplace(trigger, rows[0].size()).second) rows[0].push_back(chart.spelling(trigger));
  };
  for (const EventId event : chart.events.ids()) add_column({.event = event});
  for (const Place& place : chart.places) {
    for (const ChartCell& cell : place.cells) add_column(cell.trigger);
  }
  rows[0].emplace_back("Notes");
  const Region& all = chart.places[root_place].regions[0];
  for (const PlaceId id : all.states) {
    const Place& place = chart.places[id];
    std::vector<std::string> row(rows[0].size());
    const bool marked =
        std::ranges::count(all.starts, id) > 0 && all.starts != std::vector{all.states.front()};
    row.front() = place.name + (marked ? " (start)" : "");
    for (const ChartCell& cell : place.cells) row[columns[cell.trigger]] = grid_cell(chart, cell);
    row.back() = joined(place.notes, "; ");
    rows.push_back(std::move(row));
  }
  drop_empty_columns(rows, rows[0].size() - 1);
  return rows;
}

TextRows list_of(const Chart& chart) {
  TextRows rows{{"from", "event", "to", "guard", "action", "output", "notes"}};
  const Region& all = chart.places[root_place].regions[0];
  for (const PlaceId start : all.starts) {
    rows.push_back({"[*]", "", chart.places[start].name, "", first_values_text(chart), "", ""});
  }
  for (const PlaceId id : all.states) {
    const Place& place = chart.places[id];
    if (place.cells.empty()) rows.push_back({place.name, "", "-", "", "", "", ""});
    for (const ChartCell& cell : place.cells) {
      for (const Alternative& alternative : cell.alternatives) {
        rows.push_back({place.name, chart.spelling(cell.trigger), next_text(chart, alternative),
                        guard_text(alternative), actions_text(alternative),
                        joined(output_texts(alternative), "\n"), alternative.note});
      }
    }
  }
  const Indexed<EventId, bool> used = chart.events_in_cells();
  for (const EventId event : chart.events.ids()) {
    if (!used[event]) rows.push_back({"*", chart.events[event].name, "-", "", "", "", "valid nowhere"});
  }
  drop_empty_columns(rows, 3);
  return rows;
}

}  // namespace misstep
