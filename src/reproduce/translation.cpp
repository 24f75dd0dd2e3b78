#include "translation.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "shell.hpp"

namespace misstep {
namespace {

using Kind = Term::Kind;

// Those that jq lacks are defined in runtime/library.jq.
const std::map<Kind, std::string_view> jq_operators{{Kind::index, "dig({0}; {1})"},
                                                    {Kind::negate, "(0 - {0})"},
                                                    {Kind::logical_not, "({0} | not)"},
                                                    {Kind::logical_and, "({0} and {1})"},
                                                    {Kind::logical_or, "({0} or {1})"},
                                                    {Kind::conditional, "(if {0} then {1} else {2} end)"},
                                                    {Kind::add, "plus({0}; {1})"},
                                                    {Kind::subtract, "safely({0} - {1})"},
                                                    {Kind::multiply, "safely({0} * {1})"},
                                                    {Kind::divide, "safely(quotient({0}; {1}))"},
                                                    {Kind::remainder, "safely({0} % {1})"},
                                                    {Kind::equal, "({0} == {1})"},
                                                    {Kind::not_equal, "({0} != {1})"},
                                                    {Kind::less, "less({0}; {1})"},
                                                    {Kind::less_equal, "at_most({0}; {1})"},
                                                    {Kind::greater, "less({1}; {0})"},
                                                    {Kind::greater_equal, "at_most({1}; {0})"},
                                                    {Kind::in, "among({0}; {1})"}};

const std::map<std::string_view, std::string_view> jq_functions{
    {"len", "({0} | len)"},
    {"int", "({0} | int)"},
    {"text", "({0} | text)"},
    {"lower", "({0} | given(ascii_downcase))"},
    {"min", "([{0}, {1}] | min)"},
    {"max", "([{0}, {1}] | if min then max else null end)"},
    {"base64", "({0} | text | given(@base64))"},
    {"unbase64", "safely({0} | given(@base64d))"},
    {"hex", "({1} as $width | {0} | hex($width))"},
    {"repeat", "safely([limit({1}; range({1})) as $_ | {0}] | add // \"\")"},
    {"match", "found({0})"},
    {"matches", "(.body | holds(test({0})))"}};

bool is_of_the_reply(std::string_view name) {
  return is_one_of(name, {"status", "header", "body", "json", "closed"});
}

// jq spells a named group without the P.
std::string pattern_as_jq(std::string pattern) {
  for (std::size_t place = 0; (place = pattern.find("(?P<", place)) != std::string::npos;)
    pattern.erase(place + 2, 1);
  return to_json(pattern);
}

const std::string* variable_named_by(const Term& term) {
  const bool reads_env =
      term.kind == Kind::index && term.operands[0].kind == Kind::name && term.operands[0].name == "env";
  const std::string* name = reads_env ? term.operands[1].literal.if_text() : nullptr;
  return name != nullptr && is_identifier(*name) ? name : nullptr;
}

}  // namespace

std::string key_of(std::string_view name, EntityId entity) {
  return entity == EntityId{} ? std::string(name) : fmt::format("{}.{}", name, index_of(entity) + 1);
}

bool Translation::is_kept(const Term& term) const {
  return term.kind == Kind::name && (is_one_of(term.name, {"unique", "serial", "pooled"}) ||
                                     std::ranges::count(context_.config->kept_names, term.name) > 0);
}

bool Translation::varies(const Term& term) const {
  if (term.kind == Kind::name) {
    return is_kept(term) || is_of_the_reply(term.name) || is_one_of(term.name, {"env", "target", "nonce"});
  }
  return term.pattern != nullptr ||
         std::ranges::any_of(term.operands, [&](const Term& operand) { return varies(operand); });
}

std::string Translation::kept_key(const std::string& name) const {
  std::string own = key_of(name, context_.entity_id);
  return kept_.contains(own) ? own : name;
}

void Translation::add_keys_needed(const Term& placeholder, KeptKeys& keys) const {
  if (is_kept(placeholder)) keys.insert(kept_key(placeholder.name));
  if (placeholder.kind == Kind::conditional || placeholder.is_comparison()) return;
  for (const Term& operand : placeholder.operands) add_keys_needed(operand, keys);
}

std::optional<Value> Translation::constant(const Expression& expression) const {
  return varies(expression.root()) ? std::nullopt : std::optional(expression.evaluate(scope_));
}

std::string Translation::name_as_jq(const Term& term) const {
  if (is_kept(term)) return fmt::format("$kept[\"{}\"]", kept_key(term.name));
  if (term.name == "nonce") return fmt::format("($kept.unique + \"n{}\")", context_.nonce);
  return term.name == "env" ? "$ENV" : term.name == "target" ? "$ENV.TARGET" : "." + term.name;
}

std::string Translation::as_jq(const Expression& expression, const Term& term) const {
  if (!varies(term)) {
    try {
      const std::string json = to_json(expression.evaluate(term, scope_));
      return json.starts_with('-') ? "(" + json + ")" : json;
    } catch (const InputError&) {
      return "error";  // it may stand in a branch that is never taken
    }
  }
  if (term.kind == Kind::name) return name_as_jq(term);
  std::vector<std::string> operands;
  operands.reserve(term.operands.size());
  for (const Term& operand : term.operands) operands.push_back(as_jq(expression, operand));
  if (term.kind == Kind::list) return "[" + joined(operands, ", ") + "]";
  if (term.pattern != nullptr) operands[0] = pattern_as_jq(*term.operands[0].literal.if_text());
  if (term.kind == Kind::index && operands[0] == ".header" && !varies(term.operands[1]))
    operands[1] = lowered(operands[1]);
  operands.resize(3);
  const std::string_view form =
      term.kind == Kind::function ? jq_functions.at(term.name) : jq_operators.at(term.kind);
  return fmt::format(fmt::runtime(form), operands[0], operands[1], operands[2]);
}

std::string Translation::as_text(const Expression& expression) const {
  const Term& root = expression.root();
  if (is_kept(root)) return fmt::format("${{kept[{}]}}", kept_key(root.name));
  if (root.kind == Kind::name && root.name == "target") return "${TARGET}";
  if (root.kind == Kind::name && root.name == "nonce")
    return fmt::format("${{kept[unique]}}n{}", context_.nonce);
  if (const std::string* variable = variable_named_by(root)) return fmt::format("${{{}}}", *variable);
  return fmt::format("$(evaluate {})", shell_quoted(as_jq(expression)));
}

std::string Translation::as_json(const Expression& expression, bool inside_string) const {
  if (!inside_string && is_kept(expression.root()))
    return fmt::format("${{kept_json[{}]}}", kept_key(expression.root().name));
  return fmt::format(
      "$(evaluate {})",
      shell_quoted(as_jq(expression) + (inside_string ? " | text | tojson[1:-1]" : " | tojson")));
}

}  // namespace misstep
