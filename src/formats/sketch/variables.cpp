#include "variables.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

namespace misstep {
namespace {

constexpr std::size_t most_inferred_variables = 64;
constexpr std::size_t most_condition_bytes = 4096;

std::optional<Expression> try_parse(std::string_view text, const Vocabulary& names, Type wanted) {
  Diagnostics ignored;
  return Expression::parse(text, {}, names, ignored, wanted);
}

struct NoScope final : Scope {
  Value get(Slot /*slot*/) const override { return {}; }
};

}  // namespace

Variables::Variables(std::span<const SketchArrow> arrows, const SketchArrow& first, Chart& chart,
                     Diagnostics& diagnostics) {
  std::vector<const Phrase*> actions;
  actions.reserve(first.actions.size() + arrows.size());
  for (const Phrase& action : first.actions) actions.push_back(&action);
  for (const SketchArrow& arrow : arrows) {
    for (const Phrase& action : arrow.actions) actions.push_back(&action);
  }
  for (const Phrase* action : actions) propose(*action);
  for (const Place& place : chart.places) {
    for (const std::string& note : place.notes) drop_mentioned(note);
  }
  for (bool dropped = true; dropped;) {
    dropped = false;
    for (const Phrase* action : actions) dropped |= !is_action(*action) && drop_mentioned(action->text);
  }
  for (const Vocabulary::Name& name : names_.names) {
    const Location& location = first_mentions_[static_cast<std::size_t>(name.slot)];
    const std::optional<Value> given = first_value(name, first);
    const Value usual = name.type == Type::integer ? Value(0)
                        : name.type == Type::text  ? Value("")
                                                   : Value(false);
    chart.variables.add({name.text, given.value_or(usual), false, location});
    if (given) continue;
    diagnostics.note(
        location, fmt::format("'{}' is taken to start as {}", name.text, to_json(usual)),
        fmt::format("to say otherwise, give the arrow from [*] the action '{} = ...'", name.text));
  }
}

void Variables::propose(const Phrase& action) {
  const auto spelling = parse_action(action.text);
  if (!spelling || names_.names.size() >= most_inferred_variables ||
      names_.find(spelling->variable) != nullptr)
    return;
  if (!is_identifier(spelling->variable) || is_reserved_name(spelling->variable)) return;
  const auto value = try_parse(spelling->value, {.allows_any = true, .allows_unknown = true}, Type::any);
  const Type type = value ? value->root().type : Type::any;
  names_.names.push_back({spelling->variable,
                          type == Type::boolean || type == Type::text ? type : Type::integer,
                          static_cast<Slot>(first_mentions_.size())});
  first_mentions_.push_back(action.location);
}

bool Variables::drop_mentioned(std::string_view text) {
  static const RE2 word(R"((\w+))");
  bool dropped = false;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string name; !names_.names.empty() && RE2::FindAndConsume(&rest, word, &name);) {
    dropped |=
        std::erase_if(names_.names, [&](const Vocabulary::Name& known) { return known.text == name; }) > 0;
  }
  return dropped;
}

std::optional<Value> Variables::first_value(const Vocabulary::Name& name, const SketchArrow& first) const {
  for (const Phrase& action : first.actions) {
    const auto spelling = parse_action(action.text);
    if (!spelling || spelling->variable != name.text) continue;
    if (const auto value = try_parse(spelling->new_value(), {}, name.type)) return value->evaluate(NoScope());
  }
  return std::nullopt;
}

bool Variables::is_action(const Phrase& action) const {
  const auto spelling = names_.names.empty() ? std::nullopt : parse_action(action.text);
  const Vocabulary::Name* variable = spelling ? names_.find(spelling->variable) : nullptr;
  if (variable == nullptr) return false;
  const Vocabulary names{.names = names_.names, .allows_any = true};
  return try_parse(spelling->value, names, variable->type) &&
         try_parse(spelling->new_value(), names, variable->type);
}

std::optional<std::string> Variables::condition(const Proviso& proviso, const SketchArrow& arrow) const {
  std::string text = proviso.phrase.text;
  if (names_.names.empty() || !try_parse(text, names_, Type::boolean)) return std::nullopt;
  for (const Phrase& action : std::span(arrow.actions).first(proviso.after_actions) | std::views::reverse) {
    if (!is_action(action)) continue;
    const ActionSpelling spelling = *parse_action(action.text);
    RE2::GlobalReplace(&text, RE2("\\b" + spelling.variable + "\\b"), "(" + spelling.new_value() + ")");
    if (text.size() > most_condition_bytes) return std::nullopt;
  }
  if (proviso.negated) text = "not (" + text + ")";
  return try_parse(text, names_, Type::boolean) ? std::optional(text) : std::nullopt;
}

}  // namespace misstep
