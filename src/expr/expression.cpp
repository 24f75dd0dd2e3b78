#include "misstep/expr/expression.hpp"

#include <algorithm>
#include <array>

#include "stages.hpp"
#include "term_error.hpp"

namespace misstep {

Type type_of(const Value& value) {
  if (value.is_null()) return Type::null;
  if (value.if_boolean() != nullptr) return Type::boolean;
  if (value.if_integer() != nullptr) return Type::integer;
  if (value.if_text() != nullptr) return Type::text;
  if (value.if_list() != nullptr) return Type::list;
  return value.if_object() != nullptr ? Type::object : Type::any;
}

std::string_view to_text(Type type) {
  static constexpr std::array<std::string_view, 7> names{
      "some other value", "null", "true or false", "an integer", "text", "a list", "an object"};
  return names[static_cast<std::size_t>(type)];
}

std::string literal_text(const Value& value) {
  const std::string* text = value.if_text();
  if (text == nullptr) return to_json(value);
  const char quote = text->find('\'') == std::string::npos ? '\'' : '"';
  return quote + *text + quote;
}

const Vocabulary::Name* Vocabulary::find(std::string_view text) const {
  const auto name = std::ranges::find(names, text, &Name::text);
  return name != names.end() ? &*name : nullptr;
}

bool is_reserved_name(std::string_view name) {
  static constexpr std::array<std::string_view, 23> reserved{
      "and",   "or",      "not",    "in",     "true",   "false",  "null",  "else",
      "event", "args",    "env",    "target", "unique", "serial", "nonce", "pooled",
      "ms",    "elapsed", "status", "header", "body",   "json",   "closed"};
  return std::ranges::find(reserved, name) != reserved.end();
}

std::optional<Expression> Expression::parse(std::string_view text, const Location& location,
                                            const Vocabulary& vocabulary, Diagnostics& diagnostics,
                                            Type wanted) {
  try {
    Term root = parse_term(text);
    check_term(root, vocabulary);
    expect_type(root, wanted);
    return Expression({std::move(root), std::string(text), location});
  } catch (const TermError& error) {
    diagnostics.error(location.shifted(error.offset), error.message, error.hint);
    return std::nullopt;
  }
}

Expression Expression::constant(Value value, Location location) {
  std::string text = literal_text(value);
  const Type type = type_of(value);
  return Expression({{.type = type, .literal = std::move(value)}, std::move(text), std::move(location)});
}

Value Expression::evaluate(const Term& term, const Scope& scope) const try {
  return evaluate_term(term, scope);
} catch (const TermError& error) {
  throw InputError(location().shifted(error.offset), error.message, error.hint);
}

bool Expression::holds(const Scope& scope) const try {
  return truth_of(root(), scope);
} catch (const TermError& error) {
  throw InputError(location().shifted(error.offset), error.message, error.hint);
}

std::vector<const Term*> Expression::terms() const {
  std::vector<const Term*> all{&root()};
  for (std::size_t next = 0; next < all.size(); ++next) {
    for (const Term& operand : all[next]->operands) all.push_back(&operand);
  }
  return all;
}

bool Expression::uses(std::string_view name) const {
  return std::ranges::any_of(terms(), [&](const Term* term) {
    return term->kind == Term::Kind::name ? term->name == name : term->pattern != nullptr && name == "body";
  });
}

}  // namespace misstep
