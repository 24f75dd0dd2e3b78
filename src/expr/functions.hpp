#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "misstep/expr/expression.hpp"

namespace misstep {

struct Function {
  // Never given a null: a function of null is null.
  using Body = Value (*)(const Term& call, std::span<const Value> operands, const Scope& scope);

  std::string_view name;
  std::vector<Type> parameters;
  Type result;
  Body body;
};

// A function's term keeps its index in here, as `function`.
const std::vector<Function>& functions();

std::shared_ptr<const Pattern> compile_pattern(const Term& literal);

// An operand's value as that type; these throw TermError where it has another.
std::int64_t integer_from(const Value& value, const Term& term);
const std::string& text_from(const Value& value, const Term& term);

}  // namespace misstep
