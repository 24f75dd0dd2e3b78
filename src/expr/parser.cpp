#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "lexer.hpp"
#include "misstep/core/text.hpp"
#include "stages.hpp"
#include "term_error.hpp"

namespace misstep {
namespace {

// How tightly an operator binds.
enum Level { either = 1, both, negation, comparison, sum, product, sign };

struct Operator {
  std::string_view spelling;
  Term::Kind kind;
  Level level;
};

constexpr std::array<Operator, 17> binary_operators{{
    {"or", Term::Kind::logical_or, either},
    {"||", Term::Kind::logical_or, either},
    {"and", Term::Kind::logical_and, both},
    {"&&", Term::Kind::logical_and, both},
    {"==", Term::Kind::equal, comparison},
    {"=", Term::Kind::equal, comparison},
    {"!=", Term::Kind::not_equal, comparison},
    {"<", Term::Kind::less, comparison},
    {"<=", Term::Kind::less_equal, comparison},
    {">", Term::Kind::greater, comparison},
    {">=", Term::Kind::greater_equal, comparison},
    {"in", Term::Kind::in, comparison},
    {"+", Term::Kind::add, sum},
    {"-", Term::Kind::subtract, sum},
    {"*", Term::Kind::multiply, product},
    {"/", Term::Kind::divide, product},
    {"%", Term::Kind::remainder, product},
}};

template <typename... Operands>
Term make_term(Term::Kind kind, std::size_t offset, Operands... operands) {
  Term term{.kind = kind, .offset = offset};
  (term.operands.push_back(std::move(operands)), ...);
  return term;
}

Term literal_term(Value value, std::size_t offset) {
  return {.literal = std::move(value), .offset = offset};
}

class TermParser {
 public:
  explicit TermParser(std::string_view source) : tokens_(tokenize(source)) {}

  Term whole() {
    Term term = conditional();
    if (peek().kind != Token::Kind::end) fail("an operator");
    return term;
  }

 private:
  static constexpr int deepest = 100;

  const Token& peek() const { return tokens_[next_]; }
  bool at(std::string_view spelling) const {
    return peek().kind != Token::Kind::text && equal_ignoring_case(peek().text, spelling);
  }
  bool take(std::string_view spelling) {
    const bool there = at(spelling);
    if (there) ++next_;
    return there;
  }
  void expect(std::string_view spelling) {
    if (!take(spelling)) fail(fmt::format("'{}'", spelling));
  }
  [[noreturn]] void fail(std::string_view wanted) const {
    if (peek().kind != Token::Kind::end) {
      throw TermError{peek().offset, fmt::format("expected {}, found '{}'", wanted, peek().text)};
    }
    throw TermError{peek().offset, fmt::format("the expression ends where {} should follow", wanted),
                    "complete it; if YAML cut it short at a ',' or a '#', put it in quotes"};
  }

  Term conditional() {
    Term condition = binary(either);
    const std::size_t offset = peek().offset;
    if (!take("?")) return condition;
    Term yes = conditional();
    expect(":");
    return make_term(Term::Kind::conditional, offset, std::move(condition), std::move(yes), conditional());
  }

  Term binary(int loosest) {
    if (++depth_ > deepest)
      throw TermError{peek().offset, fmt::format("nested deeper than {} levels", deepest)};
    Term left = unary();
    while (true) {
      const std::size_t offset = peek().offset;
      const bool not_in = at("not") && tokens_[next_ + 1].text == "in";
      const auto* found = std::ranges::find_if(binary_operators, [&](const Operator& known) {
        return not_in ? known.spelling == "in" : at(known.spelling);
      });
      if (found == binary_operators.end() || found->level < loosest) break;
      next_ += not_in ? 2 : 1;
      left = make_term(found->kind, offset, std::move(left), binary(found->level + 1));
      if (not_in) left = make_term(Term::Kind::logical_not, offset, std::move(left));
    }
    --depth_;
    return left;
  }

  Term unary() {
    const std::size_t offset = peek().offset;
    if (take("not") || take("!")) return make_term(Term::Kind::logical_not, offset, binary(negation));
    if (take("-")) return make_term(Term::Kind::negate, offset, binary(sign));
    Term term = primary();
    while (true) {
      const std::size_t place = peek().offset;
      if (take(".")) {
        if (peek().kind != Token::Kind::word) fail("a name");
        term =
            make_term(Term::Kind::index, place, std::move(term), literal_term(tokens_[next_++].text, place));
      } else if (take("[")) {
        term = make_term(Term::Kind::index, place, std::move(term), conditional());
        expect("]");
      } else {
        return term;
      }
    }
  }

  Term primary() {
    const Token token = peek();
    if (take("(")) {
      Term inner = conditional();
      expect(")");
      return inner;
    }
    if (take("[")) return with_operands({.kind = Term::Kind::list, .offset = token.offset}, "]");
    if (take("true") || take("false"))
      return literal_term(equal_ignoring_case(token.text, "true"), token.offset);
    if (take("null")) return literal_term({}, token.offset);
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end) fail("a value");
    ++next_;
    if (token.kind == Token::Kind::text) return literal_term(token.text, token.offset);
    if (token.kind == Token::Kind::number) {
      const auto number = parse_integer(token.text);
      if (!number)
        throw TermError{token.offset, fmt::format("'{}' is not a whole number of 64 bits", token.text)};
      return literal_term(*number, token.offset);
    }
    Term named{.kind = Term::Kind::name, .name = std::string(token.text), .offset = token.offset};
    if (!take("(")) return named;
    named.kind = Term::Kind::function;
    return with_operands(std::move(named), ")");
  }

  Term with_operands(Term term, std::string_view close) {
    while (!take(close)) {
      if (!term.operands.empty() && !take(",")) fail(fmt::format("',' or '{}'", close));
      term.operands.push_back(conditional());
    }
    return term;
  }

  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

Term parse_term(std::string_view source) {
  return TermParser(source).whole();
}

}  // namespace misstep
