#include <map>
#include <set>

#include <fmt/core.h>

#include "../sketch/prose.hpp"
#include "labels.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/load.hpp"
#include "misstep/formats/write.hpp"
#include "writers.hpp"

// What a form cannot hold is found by reading the written text back, so this cannot fall behind the writers.
namespace misstep {
namespace {

// For each aspect of a model, its facts.
using Facts = std::map<std::string, std::set<std::string>>;

void add_facts(const Chart& chart, const std::string& cell, const Alternative& alternative, bool alone,
               Facts& facts) {
  const std::string way =
      fmt::format("{} > {}", cell, chart.places[alternative.to.value_or(root_place)].name);
  const auto add = [&](const char* aspect, bool present, const std::string& detail = {}) {
    if (present) facts[aspect].insert(name_key(way + " " + detail));
  };
  const bool says_more = !alone || alternative.to || !alternative.actions.empty();
  add("transitions", alternative.effect == Effect::accept);
  add("refusals", alternative.effect == Effect::refuse && says_more);
  add("skipped cells", alternative.effect == Effect::skip);
  add("'?' cells", alternative.effect == Effect::unclear);
  add("guards", !guard_text(alternative).empty(), guard_text(alternative));
  add("actions", !alternative.actions.empty(), actions_text(alternative));
  for (const std::string& output : output_texts(alternative)) add("outputs", true, output);
  add("timers' restarts", alternative.restart);
  add("'then'", !alternative.then.empty());
  add("'interrupted'", !alternative.interrupted.empty());
}

Facts facts_of(const Model& model) {
  const Chart chart = flat_chart(model);
  Facts facts;
  for (const Place& place : chart.places) {
    facts["states"].insert(tidied(place.name));
    for (const ChartCell& cell : place.cells) {
      for (const Alternative& alternative : cell.alternatives) {
        add_facts(chart, place.name + " / " + chart.spelling(cell.trigger), alternative,
                  cell.alternatives.size() == 1, facts);
      }
    }
  }
  for (const StateId start : model.starts) facts["start"].insert(name_key(model.states[start].name));
  for (const Event& event : model.events) {
    facts["events"].insert(tidied(event.name));
    for (const Argument& argument : event.arguments)
      facts["arguments"].insert(event.name + " " + argument.name);
  }
  for (const Variable& variable : model.variables) {
    facts["variables"].insert(
        fmt::format("{} {} {}", variable.name, to_json(variable.initial), variable.shared));
  }
  if (model.entities > 1) facts["entities"].insert(std::to_string(model.entities));
  std::set<TimerId> seen;
  for (const State& state : model.states) {
    for (const StateTimer& running : state.timers) {
      if (!seen.insert(running.timer).second)
        facts["timers that span states"].insert(model.timers[running.timer].name);
    }
  }
  return facts;
}

Facts facts_kept(const Facts& all, Form form, const std::string& text) {
  if (form == Form::dot) {
    Facts drawn = all;
    std::erase_if(drawn, [](const auto& aspect) {
      return !is_one_of(aspect.first,
                        {"states", "start", "events", "transitions", "guards", "actions", "outputs"});
    });
    return drawn;
  }
  static const std::map<Form, std::string> names{{Form::yaml, "m.yaml"},
                                                 {Form::csv, "m.csv"},
                                                 {Form::markdown, "m.md"},
                                                 {Form::mermaid, "m.mmd"},
                                                 {Form::plantuml, "m.puml"}};
  Diagnostics ignored;
  return facts_of(compile(read_chart(make_source(names.at(form), text), 0, ignored), ignored));
}

}  // namespace

std::vector<std::string> losses(const Model& model, Form form, const std::string& text) try {
  Facts all = facts_of(model);
  Facts kept = facts_kept(all, form, text);
  std::vector<std::string> lost;
  for (const auto& [aspect, facts] : all) {
    if (kept[aspect] != facts) lost.push_back(aspect);
  }
  return lost;
} catch (const InputError& error) {
  return {
      fmt::format("expressions or names, and would not read back ({})", error.diagnostics().front().message)};
}

}  // namespace misstep
