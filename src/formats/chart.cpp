#include "misstep/formats/chart.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"

namespace misstep {
namespace {

bool leads_from(const std::vector<Alternative>& alternatives, PlaceId place) {
  return std::ranges::any_of(alternatives, [&](const Alternative& alternative) {
    return alternative.to.value_or(place) != place || leads_from(alternative.then, place);
  });
}

}  // namespace

PlaceId Chart::add_state(std::string state_name, const Location& where, PlaceId parent, std::size_t region) {
  if (places.size() > most_states) {
    throw InputError(where, fmt::format("a model may have at most {} states", most_states),
                     "split it, or keep counts in variables");
  }
  const PlaceId place =
      places.add({.name = std::move(state_name), .parent = parent, .region = region, .location = where});
  places[parent].regions[region].states.push_back(place);
  return place;
}

bool Chart::is_within(PlaceId inner, PlaceId outer) const {
  while (inner != outer && inner != root_place) inner = places[inner].parent;
  return inner == outer;
}

bool Chart::has_way_out(PlaceId place) const {
  return std::ranges::any_of(places[place].cells,
                             [&](const ChartCell& cell) { return leads_from(cell.alternatives, place); });
}

const ChartCell* Chart::done_cell(PlaceId place) const {
  if (is_leaf(place)) return nullptr;
  for (const ChartCell& cell : places[place].cells) {
    if (cell.trigger.kind == Trigger::Kind::done) return &cell;
  }
  return nullptr;
}

Indexed<EventId, bool> Chart::events_in_cells() const {
  Indexed<EventId, bool> used(events.size(), false);
  for (const Place& place : places) {
    for (const ChartCell& cell : place.cells) {
      if (cell.trigger.kind == Trigger::Kind::event) used[cell.trigger.event] = true;
    }
  }
  return used;
}

std::vector<std::string> Chart::state_names() const {
  std::vector<std::string> names;
  for (const Place& place : places | std::views::drop(1)) names.push_back(place.name);
  return names;
}

std::string Chart::spelling(const Trigger& trigger) const {
  if (trigger.kind == Trigger::Kind::event) return events[trigger.event].name;
  if (trigger.kind == Trigger::Kind::timer) return trigger.timer;
  return trigger.kind == Trigger::Kind::done ? "when done" : "*";
}

std::string Chart::path(PlaceId place) const {
  const Place& held = places[place];
  return held.parent == root_place ? held.name : path(held.parent) + "." + held.name;
}

std::optional<Effect> parse_effect(std::string_view word) {
  if (word == "refuse") return Effect::refuse;
  if (word == "skip") return Effect::skip;
  return word == "?" ? std::optional(Effect::unclear) : std::nullopt;
}

std::optional<TimerSpelling> parse_timer(std::string_view text) {
  const std::size_t space = text.find(' ');
  const std::string_view word = text.substr(0, space);
  if (space == std::string_view::npos || (word != "after" && word != "within")) return std::nullopt;
  TimerSpelling timer{.kind = word == "after" ? Timer::Kind::after : Timer::Kind::within};
  std::string length(trimmed(text.substr(space)));
  if (const std::size_t close = length.rfind("}}"); length.starts_with("{{") && close != std::string::npos) {
    timer.count = length.substr(2, close - 2);
    timer.count_offset = text.find("{{") + 2;
    const std::string_view unit = trimmed(std::string_view(length).substr(close + 2));
    if (trimmed(timer.count).empty() || unit.find_first_of("0123456789.") != std::string_view::npos) {
      return std::nullopt;
    }
    length = fmt::format("1{}", unit);
  }
  const std::optional<Duration> unit = parse_duration(length);
  if (!unit) return std::nullopt;
  timer.unit = *unit;
  return timer;
}

std::string ActionSpelling::new_value() const {
  return operation == '=' ? value : fmt::format("{} {} ({})", variable, operation, value);
}

std::optional<ActionSpelling> parse_action(std::string_view text) {
  static const RE2 assignment(R"((?s)\s*([\pL_][\pL\pN_]*)\s*([-+]?)=\s*([^=\s].*))");
  ActionSpelling action;
  std::string sign;
  if (!RE2::FullMatch(text, assignment, &action.variable, &sign, &action.value)) return std::nullopt;
  if (!sign.empty()) action.operation = sign[0];
  action.value_offset = text.size() - action.value.size();
  return action;
}

}  // namespace misstep
