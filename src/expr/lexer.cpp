#include "lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>

#include "misstep/expr/expression.hpp"
#include "term_error.hpp"

namespace misstep {
namespace {

// A chain such as 1+1+…+1 makes a tree as deep as it is long, and trees are walked by recursion.
constexpr std::size_t most_tokens = 2000;

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

Token token_at(std::string_view source, std::size_t offset) {
  static constexpr std::array<std::string_view, 23> symbols{"==", "!=", "<=", ">=", "&&", "||", "+", "-",
                                                            "*",  "/",  "%",  "<",  ">",  "=",  "!", "?",
                                                            ":",  "(",  ")",  "[",  "]",  ",",  "."};
  const std::string_view rest = source.substr(offset);
  if (is_word_letter(rest.front())) {
    const bool number = is_digit(rest.front());
    const auto* end = std::ranges::find_if_not(rest, is_word_letter);
    if (number && rest.end() - end > 1 && *end == '.' && is_digit(end[1])) {
      end = std::find_if_not(end + 1, rest.end(), is_word_letter);
    }
    return {number ? Token::Kind::number : Token::Kind::word, {rest.begin(), end}, offset};
  }
  if (rest.front() == '\'' || rest.front() == '"') {
    const std::size_t close = rest.find(rest.front(), 1);
    if (close == std::string_view::npos) throw TermError{offset, "this quote is never closed"};
    return {Token::Kind::text, rest.substr(1, close - 1), offset};
  }
  for (const std::string_view symbol : symbols) {
    if (rest.starts_with(symbol)) return {Token::Kind::symbol, symbol, offset};
  }
  throw TermError{
      offset, fmt::format("'{}' has no meaning in an expression", rest.front()),
      rest.front() == '{' ? "names stand by themselves here, without {{ }}" : "text goes in 'single quotes'"};
}

}  // namespace

std::vector<Token> tokenize(std::string_view source) {
  std::vector<Token> tokens;
  std::size_t offset = 0;
  while ((offset = source.find_first_not_of(" \t\r\n", offset)) != std::string_view::npos) {
    if (tokens.size() == most_tokens) {
      throw TermError{
          0, fmt::format("the expression is longer than the limit of {} words and signs", most_tokens)};
    }
    const Token& token = tokens.emplace_back(token_at(source, offset));
    offset += token.text.size() + (token.kind == Token::Kind::text ? 2 : 0);
  }
  tokens.push_back({Token::Kind::end, {}, source.size()});
  return tokens;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_word_letter);
}

}  // namespace misstep
