#include "misstep/formats/write.hpp"

#include <algorithm>

#include "writers.hpp"

namespace misstep {
namespace {

bool has_wildcards(const Chart& chart) {
  const auto is_wild = [](const ChartCell& cell) { return cell.trigger.kind == Trigger::Kind::other_events; };
  return !chart.places[root_place].cells.empty() ||
         std::ranges::any_of(chart.places,
                             [&](const Place& place) { return std::ranges::any_of(place.cells, is_wild); });
}

// A grid has no place for actions.
TextRows fitting_rows(const Model& model) {
  return model.variables.empty() && !model.events.empty() ? grid_rows(model) : list_rows(model);
}

}  // namespace

std::string write_model(const Model& model, Form form) {
  const Chart& chart = *model.chart;
  if (form == Form::yaml) return yaml_text(chart);
  if (form == Form::csv) return to_csv(fitting_rows(model));
  if (form == Form::markdown) return to_markdown(fitting_rows(model));
  if (form == Form::dot) return dot_text(flat_chart(model));
  const Dialect dialect = form == Form::mermaid ? Dialect::mermaid : Dialect::plantuml;
  return has_wildcards(chart) ? diagram_text(flat_chart(model), dialect) : diagram_text(chart, dialect);
}

TextRows grid_rows(const Model& model) {
  return grid_of(flat_chart(model));
}

TextRows list_rows(const Model& model) {
  return list_of(flat_chart(model));
}

Counts counts_of(const Model& model) {
  const Chart& chart = *model.chart;
  Counts counts{.events = model.events.size()};
  for (const PlaceId id : chart.places.ids()) {
    counts.states += chart.is_leaf(id) ? 1 : 0;
    for (const ChartCell& cell : chart.places[id].cells) {
      counts.transitions += std::ranges::count(cell.alternatives, Effect::accept, &Alternative::effect);
    }
  }
  if (!chart.is_nested())
    counts.transitions = std::ranges::count(model.transitions, Effect::accept, &Transition::effect);
  for (const StateId state : model.states.ids()) {
    for (const EventId event : model.events.ids()) {
      const CellKind kind = kind_of_cell(model, state, event);
      counts.valid += kind == CellKind::valid ? 1 : 0;
      counts.invalid += kind == CellKind::invalid ? 1 : 0;
      counts.unclear += kind == CellKind::unclear ? 1 : 0;
      counts.skipped += kind == CellKind::skipped ? 1 : 0;
    }
  }
  return counts;
}

}  // namespace misstep
