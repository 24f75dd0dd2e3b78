#pragma once

#include <string>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/formats/load.hpp"

namespace misstep::testing {

struct Loaded {
  Model model;
  std::string messages;
};

// Reads `text` as the file `name` would be read.
inline Loaded load(const std::string& name, const std::string& text, std::size_t number = 0) {
  Diagnostics diagnostics;
  Loaded loaded{compile(read_chart(make_source(name, text), number, diagnostics), diagnostics), {}};
  for (const Diagnostic& diagnostic : diagnostics.all()) loaded.messages += to_text(diagnostic);
  return loaded;
}

inline std::string error_of(const std::string& name, const std::string& text, std::size_t number = 0) {
  try {
    load(name, text, number);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

// "paid [amount > 0] {total = 1} / ok"
inline std::string summary(const Model& model, const Transition& transition) {
  static const std::vector<std::string> effects{"", "refuse ", "skip ", "? "};
  std::string text = effects[static_cast<std::size_t>(transition.effect)] + model.states[transition.to].name;
  for (const Condition& condition : transition.guard) {
    text += fmt::format(" [{}{}]", condition.wanted ? "" : "not ", condition.test.text());
  }
  for (const Assignment& action : transition.actions) {
    text += fmt::format(" {{{} = {}}}", model.variables[action.variable].name, action.value.text());
  }
  for (const Template& output : transition.outputs) text += " / " + output.text;
  for (const TimerId timer : transition.restarts) text += " restarts " + model.timers[timer].name;
  for (const Transition& later : transition.then) text += " then " + summary(model, later);
  for (const Transition& broken : transition.interrupted) text += " interrupted " + summary(model, broken);
  return text;
}

// One line for each transition: "created, pay: paid".
inline std::string table_of(const Model& model) {
  std::string text = "\n";
  const auto add = [&](StateId state, const std::string& trigger, std::span<const TransitionId> ids) {
    for (const TransitionId id : ids) {
      text += fmt::format("{}, {}: {}\n", model.states[state].name, trigger,
                          summary(model, model.transitions[id]));
    }
  };
  for (const StateId state : model.states.ids()) {
    for (const EventId event : model.events.ids())
      add(state, model.events[event].name, model.cell(state, event));
    for (const StateTimer& timer : model.states[state].timers) {
      add(state, model.timers[timer.timer].name, timer.alternatives);
    }
  }
  return text;
}

inline std::string table_of(const std::string& name, const std::string& text) {
  return table_of(load(name, text).model);
}

}  // namespace misstep::testing
