#include <algorithm>
#include <array>
#include <limits>

#include "functions.hpp"
#include "stages.hpp"
#include "term_error.hpp"

namespace misstep {
namespace {

Value integer_arithmetic(const Term& term, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  bool overflow = false;
  if (term.kind == Term::Kind::add) {
    overflow = __builtin_add_overflow(left, right, &result);
  } else if (term.kind == Term::Kind::multiply) {
    overflow = __builtin_mul_overflow(left, right, &result);
  } else if (term.kind == Term::Kind::divide || term.kind == Term::Kind::remainder) {
    if (right == 0) throw TermError{term.offset, "division by zero"};
    overflow = right == -1 && left == std::numeric_limits<std::int64_t>::min();
    if (!overflow) result = term.kind == Term::Kind::divide ? left / right : left % right;
  } else {
    overflow = __builtin_sub_overflow(left, right, &result);
  }
  if (overflow) throw TermError{term.offset, "the result does not fit in 64 bits"};
  return result;
}

// Only a reply can hold a decimal; this lets a config turn 19.99 into cents.
Value decimal_arithmetic(const Term& term, double left, double right) {
  if (term.kind == Term::Kind::add) return left + right;
  if (term.kind == Term::Kind::multiply) return left * right;
  if (term.kind == Term::Kind::remainder) throw TermError{term.offset, "% needs whole numbers"};
  return term.kind == Term::Kind::divide ? left / right : left - right;
}

Value arithmetic(const Term& term, const Value& left, const Value& right) {
  if (left.is_null() || right.is_null()) return {};
  if (term.kind == Term::Kind::add && left.if_text() != nullptr)
    return *left.if_text() + text_from(right, term);
  if (left.number() && right.number() && (left.if_decimal() != nullptr || right.if_decimal() != nullptr)) {
    return decimal_arithmetic(term, *left.number(), *right.number());
  }
  return integer_arithmetic(term, integer_from(left, term), integer_from(right, term));
}

std::partial_ordering order_of(const Value& left, const Value& right) {
  if (left.if_integer() != nullptr && right.if_integer() != nullptr)
    return *left.if_integer() <=> *right.if_integer();
  if (left.number() && right.number()) return *left.number() <=> *right.number();
  if (left.if_text() != nullptr && right.if_text() != nullptr) return *left.if_text() <=> *right.if_text();
  return std::partial_ordering::unordered;
}

bool is_among(const Value& item, const Value& collection) {
  if (const auto* items = collection.if_list()) return std::ranges::find(*items, item) != items->end();
  if (item.if_text() == nullptr) return false;
  if (const auto* text = collection.if_text()) return text->find(*item.if_text()) != std::string::npos;
  const auto* members = collection.if_object();
  return members != nullptr &&
         std::ranges::count(*members, *item.if_text(), &Value::Object::value_type::first) > 0;
}

bool compare(Term::Kind kind, const Value& left, const Value& right) {
  switch (kind) {
    case Term::Kind::equal:
      return left == right;
    case Term::Kind::not_equal:
      return left != right;
    case Term::Kind::less:
      return std::is_lt(order_of(left, right));
    case Term::Kind::less_equal:
      return std::is_lteq(order_of(left, right));
    case Term::Kind::greater:
      return std::is_gt(order_of(left, right));
    case Term::Kind::greater_equal:
      return std::is_gteq(order_of(left, right));
    default:
      return is_among(left, right);
  }
}

Value indexed(const Term& term, const Scope& scope) {
  const Term& owner = term.operands[0];
  const Value key = evaluate_term(term.operands[1], scope);
  if (const auto* name = key.if_text()) {
    return owner.kind == Term::Kind::name ? scope.member(owner.slot, *name)
                                          : evaluate_term(owner, scope)[*name];
  }
  const Value list = evaluate_term(owner, scope);
  if (list.if_list() == nullptr || key.if_integer() == nullptr) return {};
  const std::int64_t size = std::ssize(*list.if_list());
  const std::int64_t place = *key.if_integer() < 0 ? *key.if_integer() + size : *key.if_integer();
  return place >= 0 && place < size ? (*list.if_list())[static_cast<std::size_t>(place)] : Value();
}

Value called(const Term& term, const Scope& scope) {
  std::array<Value, 2> operands;
  for (std::size_t i = 0; i < term.operands.size(); ++i) {
    operands.at(i) = evaluate_term(term.operands[i], scope);
    if (operands[i].is_null()) return {};
  }
  return functions()[term.function].body(term, operands, scope);
}

}  // namespace

bool truth_of(const Term& term, const Scope& scope) {
  const Value value = evaluate_term(term, scope);
  if (value.is_null()) return false;
  if (value.if_boolean() == nullptr) {
    throw TermError{term.offset,
                    "expected true or false, but this is " + std::string(to_text(type_of(value))),
                    "compare it with something, as in 'json.error != null'"};
  }
  return *value.if_boolean();
}

Value evaluate_term(const Term& term, const Scope& scope) {
  using Kind = Term::Kind;
  const std::vector<Term>& operands = term.operands;
  switch (term.kind) {
    case Kind::literal:
      return term.literal;
    case Kind::name:
      return scope.get(term.slot);
    case Kind::list: {
      Value::List items;
      items.reserve(operands.size());
      for (const Term& item : operands) items.push_back(evaluate_term(item, scope));
      return items;
    }
    case Kind::index:
      return indexed(term, scope);
    case Kind::function:
      return called(term, scope);
    case Kind::negate:
      return arithmetic(term, 0, evaluate_term(operands[0], scope));
    case Kind::logical_not:
      return !truth_of(operands[0], scope);
    case Kind::logical_and:
      return truth_of(operands[0], scope) && truth_of(operands[1], scope);
    case Kind::logical_or:
      return truth_of(operands[0], scope) || truth_of(operands[1], scope);
    case Kind::conditional:
      return evaluate_term(operands[truth_of(operands[0], scope) ? 1 : 2], scope);
    default:
      const Value left = evaluate_term(operands[0], scope);
      if (term.kind == Kind::in && operands[1].kind == Kind::list) {  // `status in [...]` runs on every reply
        return std::ranges::any_of(operands[1].operands,
                                   [&](const Term& item) { return evaluate_term(item, scope) == left; });
      }
      const Value right = evaluate_term(operands[1], scope);
      return term.is_comparison() ? Value(compare(term.kind, left, right)) : arithmetic(term, left, right);
  }
}

}  // namespace misstep
