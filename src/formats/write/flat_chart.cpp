#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "writers.hpp"

namespace misstep {
namespace {

PlaceId place_of(StateId state) {
  return static_cast<PlaceId>(index_of(state) + 1);
}

std::string conjunction(const std::vector<Condition>& guard) {
  if (guard.size() == 1 && guard[0].wanted) return guard[0].test.text();
  std::vector<std::string> parts;
  parts.reserve(guard.size());
  for (const auto& [test, wanted] : guard)
    parts.push_back(fmt::format("{}({})", wanted ? "" : "not ", test.text()));
  return joined(parts, " and ");
}

// Spells `x + (1)` as it was written.
std::string assignment_text(const std::string& name, const Expression& value) {
  const std::string& text = value.text();
  const Term& root = value.root();
  const bool updates =
      !root.operands.empty() && root.operands[0].kind == Term::Kind::name && text.ends_with(')');
  for (const char* sign : {"+", "-"}) {
    const std::string opening = fmt::format("{} {} (", name, sign);
    if (!updates || !text.starts_with(opening)) continue;
    const std::string inner = text.substr(opening.size(), text.size() - opening.size() - 1);
    if (inner.find('(') <= inner.find(')')) return fmt::format("{} {}= {}", name, sign, inner);
  }
  return name + " = " + text;
}

Alternative alternative_of(const Model& model, const Transition& transition, std::size_t siblings) {
  Alternative alternative{.effect = transition.effect,
                          .restart = !transition.restarts.empty(),
                          .note = transition.note,
                          .location = transition.location};
  if (transition.effect == Effect::accept || transition.to != transition.from)
    alternative.to = place_of(transition.to);
  const std::vector<Condition>& guard = transition.guard;
  alternative.otherwise =
      !guard.empty() && guard.size() == siblings && std::ranges::none_of(guard, &Condition::wanted);
  if (!guard.empty() && !alternative.otherwise) alternative.guard = {conjunction(guard)};
  for (const Assignment& action : transition.actions) {
    alternative.actions.push_back({assignment_text(model.variables[action.variable].name, action.value)});
  }
  for (const Template& output : transition.outputs) alternative.outputs.push_back({output.text});
  for (const Transition& later : transition.then) {
    alternative.then.push_back(alternative_of(model, later, transition.then.size() - 1));
  }
  for (const Transition& broken : transition.interrupted) {
    alternative.interrupted.push_back(alternative_of(model, broken, transition.interrupted.size() - 1));
  }
  return alternative;
}

}  // namespace

Chart flat_chart(const Model& model) {
  const Chart& written = *model.chart;
  Chart chart{
      .name = model.name, .events = written.events, .variables = model.variables, .entities = model.entities};
  for (const StateId state : model.states.ids()) {
    Place& place = chart.places.emplace_back(Place{.name = model.states[state].name});
    chart.places[root_place].regions[0].states.push_back(place_of(state));
    if (!written.is_nested()) place.notes = written.places[place_of(state)].notes;
    const auto add = [&](const Trigger& trigger, std::span<const TransitionId> ids) {
      if (ids.empty()) return;
      ChartCell& cell = place.cells.emplace_back(ChartCell{trigger});
      for (const TransitionId id : ids)
        cell.alternatives.push_back(alternative_of(model, model.transitions[id], ids.size() - 1));
    };
    for (const EventId event : model.events.ids()) add({.event = event}, model.cell(state, event));
    for (const auto& [timer, ids] : model.states[state].timers) {
      const std::string& name = model.timers[timer].name;
      add({.kind = Trigger::Kind::timer, .timer = name == done_label ? "after 0s" : name}, ids);
    }
  }
  for (const StateId start : model.starts)
    chart.places[root_place].regions[0].starts.push_back(place_of(start));
  return chart;
}

}  // namespace misstep
