#include "misstep/core/yaml.hpp"

#include <fmt/core.h>

#include "../sketch/prose.hpp"
#include "../yaml/place_names.hpp"
#include "labels.hpp"
#include "misstep/core/text.hpp"
#include "writers.hpp"

namespace misstep {
namespace {

Value one_or_list(Value::List values) {
  return values.size() == 1 && !values[0].if_list() ? values[0] : Value(std::move(values));
}

Value history_value(History history) {
  return history == History::shallow ? Value("shallow") : Value(history == History::deep);
}

Value domain_value(const ChartArgument& argument) {
  if (const auto* range = std::get_if<IntegerRange>(&argument.domain))
    return fmt::format("{}..{}", range->low, range->high);
  if (const auto* values = std::get_if<Value::List>(&argument.domain)) return *values;
  return std::get<Phrase>(argument.domain).text;
}

bool reads_as_keyword(const std::string& event) {
  return is_one_of(event, {"*", "inside", "history", "when done"}) || event.starts_with("after ") ||
         event.starts_with("within ");
}

class YamlChartWriter {
 public:
  explicit YamlChartWriter(const Chart& chart) : chart_(chart), names_(chart) {}

  Value document() const {
    Value::Object top{{"name", chart_.name}};
    const auto add = [&](const char* key, Value::Object members) {
      if (!members.empty()) top.emplace_back(key, std::move(members));
    };
    const Region& outermost = chart_.places[root_place].regions[0];
    if (!outermost.states.empty()) top.emplace_back("start", starts(outermost));
    if (chart_.entities != 1) top.emplace_back("entities", chart_.entities);
    add("vars", variables(false));
    add("shared", variables(true));
    add("events", events());
    Value::Object all = states(outermost);
    if (!chart_.places[root_place].cells.empty()) all.emplace_back("*", body(root_place));
    add("states", std::move(all));
    add("aliases", texts(&Place::aliases));
    add("notes", texts(&Place::notes));
    return top;
  }

 private:
  Value::Object variables(bool shared) const {
    Value::Object members;
    for (const Variable& variable : chart_.variables) {
      if (variable.shared == shared) members.emplace_back(variable.name, variable.initial);
    }
    return members;
  }

  // Only those that their cells alone would not declare.
  Value::Object events() const {
    const Indexed<EventId, bool> used = chart_.events_in_cells();
    Value::Object members;
    for (const EventId id : chart_.events.ids()) {
      const ChartEvent& event = chart_.events[id];
      if (used[id] && event.arguments.empty() && !reads_as_keyword(event.name)) continue;
      Value::Object arguments;
      for (const ChartArgument& argument : event.arguments)
        arguments.emplace_back(argument.name, domain_value(argument));
      members.emplace_back(event.name, std::move(arguments));
    }
    return members;
  }

  Value::Object texts(std::vector<std::string> Place::* which) const {
    Value::Object members;
    for (const PlaceId id : chart_.places.ids()) {
      const std::vector<std::string>& held = chart_.places[id].*which;
      if (held.empty() || id == root_place) continue;
      if (const std::string name = reference(id, root_place); names_.find(name, root_place).size() == 1) {
        members.emplace_back(name, one_or_list({held.begin(), held.end()}));
      }
    }
    return members;
  }

  // The shortest name that means `place` in a cell of `from`.
  std::string reference(PlaceId place, PlaceId from) const {
    const std::string& name = chart_.places[place].name;
    if (names_.find(name, from) == std::vector{place}) return name;
    return (chart_.places[place].parent == root_place ? "." : "") + chart_.path(place);
  }

  Value starts(const Region& region) const {
    Value::List names;
    for (const PlaceId start : region.starts) names.emplace_back(reference(start, region.states.front()));
    return one_or_list(std::move(names));
  }

  Value::Object states(const Region& region) const {
    Value::Object members;
    for (const PlaceId id : region.states) members.emplace_back(chart_.places[id].name, body(id));
    return members;
  }

  Value body(PlaceId id) const {
    const Place& place = chart_.places[id];
    Value::Object members;
    if (id != root_place && !chart_.is_leaf(id)) {
      Value::List regions;
      for (const Region& region : place.regions) {
        regions.emplace_back(Value::Object{{"start", starts(region)}, {"states", states(region)}});
      }
      if (place.history != History::none) members.emplace_back("history", history_value(place.history));
      members.emplace_back("inside", one_or_list(std::move(regions)));
    }
    for (const ChartCell& cell : place.cells)
      members.emplace_back(chart_.spelling(cell.trigger), alternatives(cell.alternatives, id));
    return members;
  }

  Value alternatives(const std::vector<Alternative>& all, PlaceId owner) const {
    Value::List values;
    for (const Alternative& alternative : all) {
      Value::Object members = long_form(alternative, owner);
      const std::string only = members.size() == 1 ? members[0].first : "";
      if (is_one_of(only, {"refuse", "skip", "unclear"})) {
        values.emplace_back(only == "unclear" ? "?" : only);
      } else if (only == "to" && !parse_effect(*members[0].second.if_text())) {
        values.push_back(members[0].second);
      } else {
        values.emplace_back(std::move(members));
      }
    }
    return one_or_list(std::move(values));
  }

  Value::Object long_form(const Alternative& alternative, PlaceId owner) const {
    Value::Object members;
    if (const std::string guard = guard_text(alternative); !guard.empty()) members.emplace_back("if", guard);
    if (alternative.effect == Effect::refuse) members.emplace_back("refuse", true);
    if (alternative.effect == Effect::skip) members.emplace_back("skip", true);
    if (alternative.effect == Effect::unclear) members.emplace_back("unclear", true);
    if (alternative.to) members.emplace_back("to", reference(*alternative.to, owner));
    if (alternative.history) members.emplace_back("history", history_value(*alternative.history));
    Value::List actions;
    for (const Phrase& action : alternative.actions) actions.emplace_back(action.text);
    if (!actions.empty()) members.emplace_back("do", one_or_list(std::move(actions)));
    Value::List outputs;
    for (const Output& output : alternative.outputs) outputs.push_back(output.value);
    if (!outputs.empty()) members.emplace_back("output", one_or_list(std::move(outputs)));
    if (alternative.restart) members.emplace_back("restart", true);
    if (!alternative.then.empty()) members.emplace_back("then", alternatives(alternative.then, owner));
    if (!alternative.interrupted.empty())
      members.emplace_back("interrupted", alternatives(alternative.interrupted, owner));
    if (!alternative.note.empty()) members.emplace_back("note", alternative.note);
    return members;
  }

  const Chart& chart_;
  PlaceNames names_;
};

}  // namespace

std::string yaml_text(const Chart& chart) {
  return to_yaml(YamlChartWriter(chart).document());
}

}  // namespace misstep
