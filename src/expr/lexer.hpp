#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace misstep {

// Thrown while an expression is read or evaluated; the expression adds its own location.
struct TermError {
  std::size_t offset = 0;
  std::string message;
  std::string hint;
};

struct Token {
  enum class Kind { word, number, text, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  // of a quoted text: what is inside the quotes
  std::size_t offset = 0;
};

// The last token is `end`.
std::vector<Token> tokenize(std::string_view source);

}  // namespace misstep
