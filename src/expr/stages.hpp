#pragma once

#include "misstep/expr/expression.hpp"

// The three stages of an expression's life. Each throws TermError.
namespace misstep {

Term parse_term(std::string_view source);

// Resolves names and works out types, from the leaves up.
void check_term(Term& term, const Vocabulary& vocabulary);
void expect_type(const Term& term, Type wanted);

Value evaluate_term(const Term& term, const Scope& scope);
bool truth_of(const Term& term, const Scope& scope);

}  // namespace misstep
