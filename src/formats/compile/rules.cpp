#include "rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

bool has_placeholder(const Output& output) {
  const std::string* text = output.value.if_text();
  return text != nullptr && text->find("{{") != std::string::npos;
}

bool has_expressions(const Alternative& alternative) {
  return alternative.guard || !alternative.actions.empty() ||
         std::ranges::any_of(alternative.outputs, has_placeholder);
}

Type declared_type(const Value& value) {
  const Type type = type_of(value);
  return type == Type::null ? Type::any : type;
}

Type argument_type(const Argument& argument) {
  if (const auto* values = std::get_if<Value::List>(&argument.domain)) {
    const Type first = declared_type(values->front());
    const bool alike =
        std::ranges::all_of(*values, [&](const Value& value) { return type_of(value) == first; });
    return alike ? first : Type::any;
  }
  if (const auto* computed = std::get_if<Template>(&argument.domain)) {
    const Expression* sole = computed->sole_placeholder();
    return sole != nullptr ? sole->root().type : Type::text;
  }
  return Type::integer;
}

// `else` holds when no other alternative does, so never beside one that has no guard.
std::vector<Condition> else_guard(const std::vector<Alternative>& alternatives,
                                  const std::vector<Transition>& transitions) {
  std::vector<Condition> guard;
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    if (alternatives[index].otherwise) continue;
    const Transition& other = transitions[index];
    guard.push_back(
        {other.guard.empty() ? Expression::constant(true, other.location) : other.guard[0].test, false});
  }
  return guard;
}

}  // namespace

Rules::Rules(const Chart& chart, Diagnostics& diagnostics) : chart_(chart), diagnostics_(diagnostics) {
  for (const Variable& variable : chart.variables) {
    variables_.names.push_back(
        {variable.name, declared_type(variable.initial), static_cast<Slot>(variables_.names.size())});
  }
  for (const ChartEvent& event : chart.events) add_event(event);
}

void Rules::add_event(const ChartEvent& event) {
  Event compiled{.name = event.name, .location = event.location};
  for (const ChartArgument& argument : event.arguments) {
    auto& domain = compiled.arguments.emplace_back(Argument{argument.name, Value::List{Value{}}}).domain;
    if (const auto* range = std::get_if<IntegerRange>(&argument.domain)) {
      domain = *range;
    } else if (const auto* values = std::get_if<Value::List>(&argument.domain)) {
      domain = *values;
    } else {
      const auto& [text, location] = std::get<Phrase>(argument.domain);
      if (auto computed = Template::parse(text, location, variables_, diagnostics_)) domain = *computed;
    }
  }
  events_.add(std::move(compiled));
}

Vocabulary Rules::vocabulary(std::optional<EventId> event) const {
  Vocabulary names = variables_;
  if (!event) return names;
  for (const Argument& argument : events_[*event].arguments) {
    names.names.push_back({argument.name, argument_type(argument), static_cast<Slot>(names.names.size())});
  }
  return names;
}

std::vector<Transition> Rules::of(const std::vector<Alternative>& alternatives,
                                  std::optional<EventId> event) {
  if (std::ranges::none_of(alternatives, has_expressions)) return parse(alternatives, {});
  if (event && events_[*event].arguments.empty()) event.reset();
  const auto [found, is_new] = parsed_.try_emplace({alternatives.data(), event});
  if (is_new) found->second = parse(alternatives, vocabulary(event));
  return found->second;
}

std::vector<Transition> Rules::parse(const std::vector<Alternative>& alternatives, const Vocabulary& names) {
  std::vector<Transition> transitions;
  for (const Alternative& alternative : alternatives) {
    Transition& transition = transitions.emplace_back(
        Transition{.effect = alternative.effect, .location = alternative.location, .note = alternative.note});
    if (const auto& guard = alternative.guard) {
      auto test = Expression::parse(guard->text, guard->location, names, diagnostics_, Type::boolean);
      if (test) transition.guard.push_back({*test});
    }
    for (const Phrase& action : alternative.actions) {
      if (auto assigned = assignment(action, names)) transition.actions.push_back(*assigned);
    }
    for (const Output& output : alternative.outputs) {
      auto allowed = has_placeholder(output)
                         ? Template::parse(*output.value.if_text(), output.location, names, diagnostics_)
                         : Template::constant(output.value);
      if (allowed) transition.outputs.push_back(std::move(*allowed));
    }
  }
  for (std::size_t index = 0; index < alternatives.size(); ++index) {
    if (alternatives[index].otherwise) transitions[index].guard = else_guard(alternatives, transitions);
  }
  return transitions;
}

std::optional<Assignment> Rules::assignment(const Phrase& action, Vocabulary names) {
  const auto spelling = parse_action(action.text);
  if (!spelling) {
    diagnostics_.error(action.location, "expected an assignment",
                       "write 'x = 1', 'x += 1' or 'x -= 1', and several as a list");
    return std::nullopt;
  }
  const Vocabulary::Name* variable = variables_.find(spelling->variable);
  if (variable == nullptr) {
    std::vector<std::string> known;
    for (const Variable& declared : chart_.variables) known.push_back(declared.name);
    diagnostics_.error(action.location, fmt::format("there is no variable '{}'", spelling->variable),
                       did_you_mean(spelling->variable, known).value_or("declare it under 'vars'"));
    return std::nullopt;
  }
  names.allows_any = true;
  auto value = Expression::parse(spelling->value, action.location.shifted(spelling->value_offset), names,
                                 diagnostics_, variable->type);
  if (value && spelling->operation != '=') {
    value = Expression::parse(spelling->new_value(), action.location, names, diagnostics_, variable->type);
  }
  if (!value) return std::nullopt;
  return Assignment{static_cast<VariableId>(variable->slot), *value};
}

Timer Rules::timer(const ChartCell& cell) {
  Timer timer{.name = chart_.spelling(cell.trigger), .location = cell.location};
  const auto spelling = parse_timer(timer.name);
  if (!spelling) return timer;  // `when done` takes no time
  timer.kind = spelling->kind;
  timer.unit = spelling->unit;
  if (!spelling->count.empty()) {
    timer.count = Expression::parse(spelling->count, cell.location.shifted(spelling->count_offset),
                                    variables_, diagnostics_, Type::integer);
  }
  return timer;
}

}  // namespace misstep
