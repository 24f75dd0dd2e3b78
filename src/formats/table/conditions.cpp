#include "conditions.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"
#include "words.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_decision_arguments = 64;
constexpr std::int64_t most_compared_integer = std::int64_t{1} << 60;

std::optional<Expression> parse_loosely(std::string_view text) {
  Diagnostics ignored;
  return Expression::parse(text, {}, {.allows_unknown = true}, ignored);
}

std::string in_ascii(std::string text) {
  static const std::pair<RE2, const char*> signs[]{
      {"≤|=<", "<="}, {"≥|=>", ">="}, {"≠|<>", "!="}, {" ?\\?$", ""}};
  for (const auto& [sign, spelling] : signs) RE2::GlobalReplace(&text, sign, spelling);
  return tidied(text);
}

bool is_immaterial(std::string_view cell) {
  return is_blank(cell) || is_one_of(name_key(cell), {"i", "*", "any", "n/a", "dc", "don't care"});
}

std::string negation(const std::string& subject) {
  return is_identifier(subject) ? "not " + subject : "not (" + subject + ")";
}

// A cell such as "> 48", "18..65", "3" or "gold".
std::string value_test(const std::string& subject, const Phrase& cell) {
  static const RE2 comparison(R"((<=?|>=?|!=|==?) ?(-?\d+))");
  static const RE2 range(R"((-?\d+) ?(?:\.\.|-|–|to) ?(-?\d+))");
  const std::string text = in_ascii(cell.text);
  std::string first;
  std::string second;
  if (RE2::FullMatch(text, comparison, &first, &second)) {
    return fmt::format("{} {} {}", subject, first == "=" ? "==" : first, second);
  }
  if (RE2::FullMatch(text, range, &first, &second))
    return fmt::format("{0} >= {1} and {0} <= {2}", subject, first, second);
  if (parse_integer(text)) return subject + " == " + text;
  return subject + " == " + literal_text(text);
}

std::optional<Value> literal_of(const Term& term) {
  if (term.kind == Term::Kind::literal) return term.literal;
  if (term.kind != Term::Kind::negate || !term.operands[0].literal.if_integer()) return std::nullopt;
  return -*term.operands[0].literal.if_integer();
}

}  // namespace

std::optional<bool> truth_of(std::string_view cell) {
  const std::string key = name_key(cell);
  if (is_one_of(key, {"t", "y", "true", "yes", "✓", "✔", "✅"})) return true;
  if (is_one_of(key, {"f", "n", "false", "no", "✗", "✘", "❌"})) return false;
  return std::nullopt;
}

// The label itself where it is an expression; otherwise a name made of its words.
std::string Conditions::subject_of(const Phrase& label) {
  static const RE2 worded_comparison(R"(([\pL\pN_ ]+?) ?(<=?|>=?|!=|==?) ?(-?\d+))");
  const auto name_from = [&](std::string_view words) {
    std::string name = slug(words);
    std::ranges::replace(name, '-', '_');
    const auto parsed = parse_loosely(name);
    return parsed && parsed->root().kind == Term::Kind::name ? name : fmt::format("c{}", rows_);
  };
  std::string text = in_ascii(label.text);
  if (const auto parsed = parse_loosely(text)) {
    const Term& root = parsed->root();
    if (root.kind == Term::Kind::name ||
        (root.type == Type::boolean && root.kind != Term::Kind::literal &&
         (root.kind != Term::Kind::in || root.operands[1].kind == Term::Kind::list))) {
      return text;
    }
  }
  std::string words;
  std::string sign;
  std::string number;
  if (!RE2::FullMatch(text, worded_comparison, &words, &sign, &number)) return name_from(text);
  return fmt::format("{} {} {}", name_from(words), sign, number);
}

std::vector<std::string> Conditions::read(const Phrase& label, std::span<const Phrase> cells) {
  ++rows_;
  const std::string subject = subject_of(label);
  const bool has_digits = std::ranges::all_of(cells, [](const Phrase& cell) {
    return is_immaterial(cell.text) || cell.text == "0" || cell.text == "1";
  });
  const bool has_values = std::ranges::any_of(
      cells, [](const Phrase& cell) { return !is_immaterial(cell.text) && !truth_of(cell.text); });
  std::vector<std::string> tests;
  for (const Phrase& cell : cells) {
    std::string& test = tests.emplace_back();
    if (is_immaterial(cell.text)) continue;
    const std::optional<bool> truth = has_digits ? std::optional(cell.text == "1") : truth_of(cell.text);
    if (has_values && is_identifier(subject)) {
      test = value_test(subject, cell);
    } else if (truth) {
      const bool loose = subject.find(" or ") != subject.npos || subject.find_first_of("|?") != subject.npos;
      test = !*truth ? negation(subject) : loose ? "(" + subject + ")" : subject;
    }
    const auto parsed = parse_loosely(test);
    if (!parsed) {
      throw InputError(cell.location,
                       fmt::format("'{}' does not answer the condition '{}'", cell.text, label.text),
                       "write T, F, or '-' where it does not matter");
    }
    note_usage(parsed->root(), label.location, false);
  }
  return tests;
}

Conditions::Usage& Conditions::usage(const std::string& name, const Location& location) {
  const auto found = std::ranges::find(usages_, name, &Usage::name);
  if (found != usages_.end()) return *found;
  if (usages_.size() == most_decision_arguments) {
    throw InputError(location,
                     fmt::format("a decision table may name at most {} things", most_decision_arguments));
  }
  return usages_.emplace_back(Usage{name, location});
}

void Conditions::note_usage(const Term& term, const Location& location, bool negated) {
  using enum Term::Kind;
  if (term.kind == name) usage(term.name, location);
  if (!term.is_comparison()) {
    for (const Term& operand : term.operands)
      note_usage(operand, location, negated || term.kind == logical_not);
    return;
  }
  Value::List literals;
  std::vector<std::string> names;
  bool computed = false;
  for (std::vector<const Term*> open{&term.operands[1], &term.operands[0]}; !open.empty();) {
    const Term& next = *open.back();
    open.pop_back();
    if (const auto value = literal_of(next)) {
      literals.push_back(*value);
      continue;
    }
    if (next.kind == name) names.push_back(next.name);
    computed |= next.kind != name && next.kind != list;
    for (const Term& operand : next.operands | std::views::reverse) open.push_back(&operand);
  }
  for (const std::string& text : names) {
    Usage& used = usage(text, location);
    used.ordered |=
        computed || literals.empty() || (term.kind != equal && term.kind != not_equal && term.kind != in);
    used.negated |= negated || term.kind == not_equal;
    for (const Value& value : literals) {
      if (std::ranges::count(used.compared_with, value) == 0) used.compared_with.push_back(value);
    }
  }
}

std::vector<ChartArgument> Conditions::arguments() const {
  std::vector<ChartArgument> arguments;
  for (const Usage& used : usages_) {
    Value::List values = used.compared_with;
    const bool has_text = std::ranges::any_of(values, &Value::if_text);
    const bool has_integers = std::ranges::any_of(values, &Value::if_integer);
    if (!has_text && (used.ordered || (has_integers && used.negated))) {
      IntegerRange range{0, values.empty() ? 100 : 1};
      for (const Value& value : values) {
        if (!value.if_integer()) continue;
        const std::int64_t number =
            std::clamp(*value.if_integer(), -most_compared_integer, most_compared_integer);
        range = {std::min(range.low, number > 0 ? 0 : 2 * number - 1), std::max(range.high, 2 * number)};
      }
      arguments.push_back({used.name, range, used.location});
      continue;
    }
    if (has_text && used.negated) values.emplace_back("other");
    arguments.push_back(
        {used.name, has_text || has_integers ? values : Value::List{false, true}, used.location});
  }
  return arguments;
}

}  // namespace misstep
