#include "sketch.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"
#include "prose.hpp"
#include "variables.hpp"

namespace misstep {
namespace {

// What free text has done to the alternatives of one cell.
struct Widening {
  bool has_free_text = false;
  bool always_accepts = false;
  const Proviso* may_refuse = nullptr;
};

void add_note(Alternative& alternative, const std::string& text) {
  alternative.note = alternative.note.empty() ? text : text + " " + alternative.note;
}

void settle_actions(SketchArrow& arrow, const Variables& variables) {
  std::vector<std::string> remarks;
  for (const Phrase& action : arrow.actions) {
    if (variables.is_action(action)) {
      arrow.alternative.actions.push_back(action);
    } else {
      remarks.push_back(action.text);
    }
  }
  if (!remarks.empty()) add_note(arrow.alternative, "/ " + joined(remarks, "; "));
}

void settle_guards(SketchArrow& arrow, const Variables& variables, Widening& widening,
                   Diagnostics& diagnostics) {
  std::vector<std::string> conditions;
  std::vector<std::string> remarks;
  for (const Proviso& proviso : arrow.provisos) {
    if (auto condition = variables.condition(proviso, arrow)) {
      conditions.push_back(std::move(*condition));
      continue;
    }
    widening.has_free_text = true;
    if (proviso.negated) continue;
    if (!proviso.in_choice) widening.may_refuse = &proviso;
    remarks.push_back(proviso.phrase.text);
    diagnostics.warning(
        proviso.phrase.location,
        fmt::format("the guard '{}' is kept as a note, so the transition may be taken or not",
                    proviso.phrase.text),
        "to have it checked, write it over variables that the actions set, or use a YAML model");
  }
  widening.always_accepts |= std::ranges::all_of(arrow.provisos, &Proviso::in_choice);
  if (!remarks.empty()) add_note(arrow.alternative, "[" + joined(remarks, ", ") + "]");
  if (conditions.empty()) return;
  arrow.alternative.guard = {
      conditions.size() == 1 ? conditions[0] : "(" + joined(conditions, ") and (") + ")",
      arrow.provisos[0].phrase.location};
  arrow.alternative.otherwise = false;
}

// Nobody can tell when a guard in words holds. So any `else` beside it may hold too, and so may none.
void widen(ChartCell& cell, const Widening& widening) {
  if (!widening.has_free_text) return;
  for (Alternative& alternative : cell.alternatives) alternative.otherwise = false;
  if (widening.may_refuse == nullptr || widening.always_accepts) return;
  const bool is_sent =
      cell.trigger.kind == Trigger::Kind::event || cell.trigger.kind == Trigger::Kind::other_events;
  cell.alternatives.push_back({.effect = is_sent ? Effect::refuse : Effect::accept,
                               .location = widening.may_refuse->phrase.location});
}

}  // namespace

void SketchArrow::add_guard(const std::string& text, const Location& location) {
  if (is_one_of(name_key(text), {"else", "otherwise"})) {
    alternative.otherwise = true;
  } else if (!text.empty()) {
    provisos.push_back({{text, location}});
  }
}

void SketchArrow::add_actions(const std::string& text, const Location& location) {
  static const RE2 step(R"(^(\w+) ?(?:(\+)\+|(-)-)$)");
  static const RE2 becomes(R"(^(\w+) ?:=)");
  for (std::string& action : split_outside_brackets(text, {";", ",", "\n"})) {
    RE2::Replace(&action, step, R"(\1 \2\3= 1)");
    RE2::Replace(&action, becomes, R"(\1 =)");
    actions.push_back({std::move(action), location});
  }
}

PlaceId Sketch::state(const std::string& name, const Location& location) {
  const auto [found, is_new] = states_.try_emplace(name_key(name));
  if (is_new) found->second = chart.add_state(tidied(name), location);
  return found->second;
}

std::optional<PlaceId> Sketch::find_state(std::string_view name) const {
  const auto found = states_.find(name_key(name));
  return found != states_.end() ? std::optional(found->second) : std::nullopt;
}

Trigger Sketch::trigger(const std::string& name, const Location& location) {
  static const RE2 timer_call(R"((?i)^(after|within) ?\(? ?([^()]*?) ?\)?$)");
  if (name == "*") return {.kind = Trigger::Kind::other_events};
  std::string word;
  std::string length;
  if (RE2::FullMatch(name, timer_call, &word, &length)) {
    const std::string timer = lowered(word) + " " + length;
    if (parse_timer(timer)) return {.kind = Trigger::Kind::timer, .timer = timer};
  }
  return event(name, location);
}

Trigger Sketch::event(const std::string& name, const Location& location) {
  const auto [found, is_new] = events_.try_emplace(name_key(name));
  if (is_new) found->second = chart.events.add({.name = tidied(name), .location = location});
  return {.event = found->second};
}

bool Sketch::has_event(std::string_view name) const {
  return events_.contains(name_key(name));
}

void Sketch::add_start(PlaceId place, PlaceId parent, std::size_t region) {
  std::vector<PlaceId>& starts = chart.places[parent].regions[region].starts;
  if (std::ranges::find(starts, place) == starts.end()) starts.push_back(place);
}

void Sketch::name_events() {
  for (SketchArrow& arrow : arrows_) {
    if (arrow.trigger) continue;
    arrow.trigger =
        event(chart.places[arrow.alternative.to.value_or(arrow.from)].name, arrow.alternative.location);
    if (arrow.alternative.effect != Effect::accept) arrow.alternative.to.reset();
  }
}

// Asking for the state that one is in may be refused or be a harmless repeat, and the table does not say.
void Sketch::skip_diagonal() {
  for (const PlaceId id : chart.places.ids()) {
    const auto own = events_.find(name_key(chart.places[id].name));
    if (id == root_place || own == events_.end()) continue;
    const Trigger trigger{.event = own->second};
    bool marked = false;
    for (PlaceId place = id; place != root_place; place = chart.places[place].parent) {
      marked |= std::ranges::count(chart.places[place].cells, trigger, &ChartCell::trigger) > 0;
    }
    const Location& location = chart.places[id].location;
    if (!marked)
      chart.places[id].cells.push_back({trigger, {{.effect = Effect::skip, .location = location}}, location});
  }
}

Chart Sketch::finish(Diagnostics& diagnostics) && {
  if (chart.places.size() == 1) throw InputError(chart.location, "there are no states here");
  const bool by_target = chart.events.empty();
  for (const Place& place : chart.places) {
    if (by_target && place.regions.empty()) event(place.name, place.location);
  }
  name_events();

  const Variables variables(arrows_, first_, chart, diagnostics);
  const auto cell_of = [](const SketchArrow& arrow) { return std::tie(arrow.from, *arrow.trigger); };
  std::vector<SketchArrow*> sorted;
  sorted.reserve(arrows_.size());
  for (SketchArrow& arrow : arrows_) sorted.push_back(&arrow);
  std::ranges::sort(sorted, {}, [&](const SketchArrow* arrow) { return std::pair(cell_of(*arrow), arrow); });
  for (auto next = sorted.begin(); next != sorted.end();) {
    const SketchArrow& first = **next;
    ChartCell cell{*first.trigger, {}, first.alternative.location};
    Widening widening;
    for (; next != sorted.end() && cell_of(**next) == cell_of(first); ++next) {
      settle_actions(**next, variables);
      settle_guards(**next, variables, widening, diagnostics);
      cell.alternatives.push_back(std::move((*next)->alternative));
    }
    widen(cell, widening);
    chart.places[first.from].cells.push_back(std::move(cell));
  }
  if (by_target) skip_diagonal();
  for (Place& place : chart.places) {
    for (Region& region : place.regions) {
      if (region.starts.empty()) region.starts = {region.states.front()};
    }
  }
  return std::move(chart);
}

}  // namespace misstep
