#include "misstep/model/model.hpp"

#include <algorithm>

#include "misstep/core/text.hpp"

namespace misstep {

CellKind kind_of_cell(const Model& model, StateId state, EventId event) {
  const std::span<const TransitionId> cell = model.cell(state, event);
  const auto count = [&](Effect effect) {
    return std::ranges::count(cell, effect, [&](TransitionId id) { return model.transitions[id].effect; });
  };
  if (count(Effect::accept) > 0) return CellKind::valid;
  if (cell.empty() || count(Effect::refuse) > 0) return CellKind::invalid;
  return count(Effect::unclear) > 0 ? CellKind::unclear : CellKind::skipped;
}

bool has_way_out(const Model& model, StateId state) {
  return std::ranges::any_of(model.transitions,
                             [&](const Transition& way) { return way.from == state && way.to != state; });
}

std::optional<EventId> find_event(const Model& model, std::string_view name) {
  auto event = std::ranges::find(model.events, name, &Event::name);
  if (event == model.events.end()) {
    event =
        std::ranges::find(model.events, folded(name), [](const Event& each) { return folded(each.name); });
  }
  if (event == model.events.end()) return std::nullopt;
  return static_cast<EventId>(event - model.events.begin());
}

}  // namespace misstep
