#include "labels.hpp"

#include "misstep/core/text.hpp"

namespace misstep {

std::string guard_text(const Alternative& alternative) {
  if (alternative.otherwise) return "else";
  return alternative.guard ? alternative.guard->text : "";
}

std::string actions_text(const Alternative& alternative) {
  std::string text;
  for (const Phrase& action : alternative.actions) text += (text.empty() ? "" : ", ") + action.text;
  return text;
}

std::vector<std::string> output_texts(const Alternative& alternative) {
  std::vector<std::string> texts;
  texts.reserve(alternative.outputs.size());
  for (const Output& output : alternative.outputs) texts.push_back(to_text(output.value));
  return texts;
}

std::string first_values_text(const Chart& chart) {
  std::vector<std::string> assignments;
  for (const Variable& variable : chart.variables) {
    assignments.push_back(variable.name + " = " + literal_text(variable.initial));
  }
  return joined(assignments, ", ");
}

std::string arrow_label(const std::string& event, const Alternative& alternative) {
  const std::string guard = guard_text(alternative);
  const std::string actions = actions_text(alternative);
  std::string label = event;
  if (!guard.empty()) label += " [" + guard + "]";
  if (!actions.empty()) return label + " / " + actions;
  if (alternative.note.starts_with("/ ") || (guard.empty() && alternative.note.starts_with('['))) {
    return label + " " + alternative.note;
  }
  return alternative.outputs.empty() ? label : label + " / " + joined(output_texts(alternative), " or ");
}

}  // namespace misstep
