#pragma once

#include <string_view>
#include <vector>

namespace misstep {

struct Token {
  enum class Kind { word, number, text, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  // of a quoted text: what is inside the quotes
  std::size_t offset = 0;
};

// The last token is `end`.
std::vector<Token> tokenize(std::string_view source);

}  // namespace misstep
