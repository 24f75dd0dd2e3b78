#include "misstep/learn/draft.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/core/yaml.hpp"
#include "misstep/formats/chart.hpp"

namespace misstep {
namespace {

// What the system said must not be taken for a template, nor a list for a choice of outputs.
std::optional<Value> pinned_output(const Response& response) {
  const Value output = parse_json(response.output).value_or(Value());
  const bool plain = output.if_text() != nullptr
                         ? output.if_text()->find("{{") == std::string::npos
                         : output.if_integer() != nullptr || output.if_boolean() != nullptr;
  return plain ? std::optional(output) : std::nullopt;
}

std::string guard_for(const Event& event, const Call& call) {
  std::vector<std::string> tests;
  tests.reserve(call.arguments.size());
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    tests.push_back(event.arguments[i].name + " == " + literal_text(call.arguments[i]));
  }
  return joined(tests, " and ");
}

class ModelWriter {
 public:
  ModelWriter(const LearnedTable& table, const Model& model, const Alphabet& alphabet)
      : table_(table),
        model_(model),
        alphabet_(alphabet),
        names_(names_of_states(table, model, alphabet)),
        inputs_(model.events.size()) {
    for (const InputId input : alphabet.ids()) inputs_[alphabet[input].event].push_back(input);
  }

  std::string write() const {
    std::string text = model_.name.empty() ? "" : fmt::format("name: {}\n", to_yaml_line(model_.name));
    text += fmt::format("start: {}\nevents:\n", to_yaml_line(names_.front()));
    for (const EventId event : inputs_.ids()) {
      text += fmt::format("  {}: {}\n", to_yaml_line(model_.events[event].name),
                          to_yaml_line(arguments_tried(event)));
    }
    text += "states:\n";
    std::map<std::string, std::vector<StateId>> by_name;
    for (const StateId state : table_.rows.ids()) by_name[table_.rows[state].shown].push_back(state);
    for (const StateId state : table_.rows.ids()) {
      const std::string& shown = table_.rows[state].shown;
      const std::vector<StateId>& alike = by_name[shown];
      if (shown.empty() || alike.size() == 1) {
        text += state_lines(state, "  ");
      } else if (state == alike.front()) {
        text += fmt::format(
            "  {}:  # the system shows all of these under this one name\n    inside:\n      start: {}\n      "
            "states:\n",
            to_yaml_line(shown), to_yaml_line(names_[state]));
        for (const StateId each : alike) text += state_lines(each, "        ");
      }
    }
    return text;
  }

 private:
  Value arguments_tried(EventId event) const {
    Value::Object arguments;
    for (const Argument& argument : model_.events[event].arguments) {
      Value::List values;
      for (const InputId input : inputs_[event]) {
        const Value& value = alphabet_[input].arguments[arguments.size()];
        if (std::ranges::count(values, value) == 0) values.push_back(value);
      }
      arguments.emplace_back(argument.name, std::move(values));
    }
    return arguments;
  }

  // The keys of a cell's map. A plain refusal is left out of a model, and has none.
  std::optional<Value::Object> keys_of(StateId state, const LearnedTable::Cell& cell) const {
    using Kind = Response::Kind;
    const Kind kind = cell.response.kind;
    if (!cell.response.is_verdict()) return Value::Object{{"skip", true}};
    const std::optional<Value> output = pinned_output(cell.response);
    if (kind == Kind::refused && cell.to == state && !output) return std::nullopt;
    Value::Object keys;
    if (kind == Kind::refused) keys.emplace_back("refuse", true);
    if (kind == Kind::accepted || cell.to != state) keys.emplace_back("to", names_[cell.to]);
    if (output) keys.emplace_back("output", *output);
    return keys;
  }

  std::string remark_on(StateId state, InputId input) const {
    const Response& response = table_.rows[state].cells[input].response;
    if (response.is_verdict()) return {};
    const auto variation = std::ranges::find_if(table_.variations, [&](const LearnedTable::Variation& each) {
      return each.state == state && each.input == input;
    });
    std::vector<std::string> counts;
    if (variation != table_.variations.end()) {
      for (const auto& [seen, count] : variation->counts)
        counts.push_back(fmt::format("{} × {}", count, to_text(seen)));
    }
    constexpr std::size_t longest_remark = 300;
    std::string remark = to_text(response) + (counts.empty() ? "" : ": " + joined(counts, "; "));
    std::ranges::replace(remark, '\n', ' ');
    return "  # " + printable(shortened(remark, longest_remark));
  }

  std::string uniform_cell(StateId state, InputId input) const {
    const LearnedTable::Cell& cell = table_.rows[state].cells[input];
    const std::optional<Value::Object> keys = keys_of(state, cell);
    if (!keys) return {};
    if (cell.response.kind >= Response::Kind::failed) return "\"?\"" + remark_on(state, input);
    if (keys->front().first == "skip") return "skip" + remark_on(state, input);
    const std::string& target = names_[cell.to];
    const bool short_form = keys->size() == 1 && !parse_effect(target);
    return to_yaml_line(short_form ? Value(target) : Value(*keys));
  }

  std::string cell_lines(StateId state, EventId event, const std::string& indent) const {
    const Indexed<InputId, LearnedTable::Cell>& cells = table_.rows[state].cells;
    const std::vector<InputId>& inputs = inputs_[event];
    const std::string key = indent + to_yaml_line(model_.events[event].name) + ":";
    if (std::ranges::all_of(inputs, [&](InputId input) { return cells[input] == cells[inputs.front()]; })) {
      const std::string cell = uniform_cell(state, inputs.front());
      return cell.empty() ? cell : fmt::format("{} {}\n", key, cell);
    }
    std::string lines;
    for (const InputId input : inputs) {
      std::optional<Value::Object> keys = keys_of(state, cells[input]);
      if (!keys) continue;
      keys->insert(keys->begin(), {"if", guard_for(model_.events[event], alphabet_[input])});
      lines += fmt::format("{}  - {}{}\n", indent, to_yaml_line(*keys), remark_on(state, input));
    }
    return lines.empty() ? lines : key + "\n" + lines;
  }

  std::string state_lines(StateId state, const std::string& indent) const {
    std::string cells;
    for (const EventId event : inputs_.ids()) cells += cell_lines(state, event, indent + "  ");
    return fmt::format("{}{}:{}\n{}", indent, to_yaml_line(names_[state]), cells.empty() ? " {}" : "", cells);
  }

  const LearnedTable& table_;
  const Model& model_;
  const Alphabet& alphabet_;
  Indexed<StateId, std::string> names_;
  Indexed<EventId, std::vector<InputId>> inputs_;
};

std::string name_by_way(const Model& model, const Alphabet& alphabet, const Word& way) {
  constexpr std::size_t longest_spelled_out = 60;
  if (way.empty()) return "start";
  const std::string whole = describe(model, alphabet, way);
  if (whole.size() <= longest_spelled_out) return "after " + whole;
  return fmt::format("after {} more, {}", way.size() - 2,
                     describe(model, alphabet, {way.end() - 2, way.end()}));
}

}  // namespace

Indexed<StateId, std::string> names_of_states(const LearnedTable& table, const Model& model,
                                              const Alphabet& alphabet) {
  std::map<std::string, int> uses;
  std::set<std::string> taken;
  for (const LearnedTable::Row& row : table.rows) {
    ++uses[row.shown];
    taken.insert(folded(row.shown));
  }
  Indexed<StateId, std::string> names;
  for (const LearnedTable::Row& row : table.rows) {
    if (!row.shown.empty() && uses[row.shown] == 1) {
      names.add(row.shown);
      continue;
    }
    const std::string way = name_by_way(model, alphabet, row.way);
    const std::string stem =
        row.shown.empty() ? way : fmt::format("{} {}", row.shown, row.way.empty() ? "at the start" : way);
    std::string name = stem;
    for (int count = 2; !taken.insert(folded(name)).second; ++count)
      name = fmt::format("{} ({})", stem, count);
    names.add(std::move(name));
  }
  return names;
}

std::string as_yaml_model(const LearnedTable& table, const Model& model, const Alphabet& alphabet) {
  return ModelWriter(table, model, alphabet).write();
}

}  // namespace misstep
