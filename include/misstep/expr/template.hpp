#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/expr/expression.hpp"

namespace misstep {

// Text with {{placeholders}}. How a placeholder's value is escaped is up to whoever walks the parts.
struct Template {
  struct Part {
    std::string literal;  // comes first
    std::optional<Expression> placeholder;
    bool is_escaped = false;  // its value stands for what the user wrote here, and so needs no escaping
  };

  std::string text;  // as written
  std::vector<Part> parts;

  static std::optional<Template> parse(std::string_view text, const Location& location,
                                       const Vocabulary& vocabulary, Diagnostics& diagnostics);
  static Template constant(const Value& value);

  // The expression, where the whole template is one placeholder.
  const Expression* sole_placeholder() const;
  // A sole placeholder keeps its type; anything else is text.
  Value value(const Scope& scope) const;
  bool uses(std::string_view name) const;
};

}  // namespace misstep
