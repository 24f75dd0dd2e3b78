#include <algorithm>

#include <fmt/core.h>

#include "functions.hpp"
#include "misstep/core/text.hpp"
#include "stages.hpp"
#include "term_error.hpp"

namespace misstep {
namespace {

bool is_open_type(Type type) {
  return type == Type::any || type == Type::null;
}

// The type that two operands share, as far as it is known.
Type common_type(const Term& term, const Term& left, const Term& right) {
  if (is_open_type(left.type)) return right.type == Type::null ? Type::any : right.type;
  if (!is_open_type(right.type) && left.type != right.type) {
    throw TermError{term.offset,
                    fmt::format("{} does not go with {}", to_text(left.type), to_text(right.type)),
                    "give both sides one type; int() and text() convert"};
  }
  return left.type;
}

Type check_name(Term& term, const Vocabulary& vocabulary) {
  if (const Vocabulary::Name* name = vocabulary.find(term.name)) {
    term.slot = name->slot;
    return name->type;
  }
  if (vocabulary.allows_unknown) return Type::any;
  std::vector<std::string> known;
  known.reserve(vocabulary.names.size());
  for (const Vocabulary::Name& name : vocabulary.names) known.push_back(name.text);
  const std::string hint = suggestion(term.name, known);
  throw TermError{term.offset, fmt::format("unknown name '{}'", term.name),
                  hint.empty() ? "declare it, or put text in 'single quotes'" : hint};
}

Type check_function(Term& term, const Vocabulary& vocabulary) {
  const auto function = std::ranges::find(functions(), term.name, &Function::name);
  if (function == functions().end()) {
    std::vector<std::string> known;
    for (const Function& each : functions()) known.emplace_back(each.name);
    throw TermError{term.offset, fmt::format("unknown function '{}'", term.name),
                    suggestion(term.name, known)};
  }
  if (term.operands.size() != function->parameters.size()) {
    throw TermError{term.offset, fmt::format("{}() takes {} value{}", term.name, function->parameters.size(),
                                             function->parameters.size() == 1 ? "" : "s")};
  }
  for (std::size_t i = 0; i < term.operands.size(); ++i)
    expect_type(term.operands[i], function->parameters[i]);
  if (term.name == "any" && !vocabulary.allows_any) {
    throw TermError{term.offset, "any() can be used only in a model's 'do'"};
  }
  if (term.name.starts_with("match")) {
    const Vocabulary::Name* body = vocabulary.find("body");
    if (body == nullptr)
      throw TermError{term.offset, term.name + "() searches a reply, and there is none here"};
    term.slot = body->slot;
    term.pattern = compile_pattern(term.operands[0]);
  }
  term.function = static_cast<std::size_t>(function - functions().begin());
  return function->result;
}

Type check_operands(const Term& term, Type wanted) {
  for (const Term& operand : term.operands) expect_type(operand, wanted);
  return wanted;
}

Type check_membership(const Term& term) {
  const Term& collection = term.operands[1];
  if (collection.type == Type::integer || collection.type == Type::boolean)
    expect_type(collection, Type::list);
  if (collection.kind == Term::Kind::list) {
    for (const Term& item : collection.operands) common_type(item, term.operands[0], item);
  }
  return Type::boolean;
}

// The name that `header.X-State` was meant to have, though it reads as a subtraction.
std::optional<std::string> dashed_header(const Term& term) {
  if (term.kind == Term::Kind::index && term.operands[0].kind == Term::Kind::name &&
      term.operands[0].name == "header" && term.operands[1].literal.if_text() != nullptr) {
    return *term.operands[1].literal.if_text();
  }
  if (term.kind != Term::Kind::subtract || term.operands[1].kind != Term::Kind::name) return std::nullopt;
  const std::optional<std::string> start = dashed_header(term.operands[0]);
  return start ? std::optional(*start + '-' + term.operands[1].name) : std::nullopt;
}

Type type_of_term(Term& term, const Vocabulary& vocabulary) {
  using Kind = Term::Kind;
  switch (term.kind) {
    case Kind::literal:
      return type_of(term.literal);
    case Kind::name:
      return check_name(term, vocabulary);
    case Kind::function:
      return check_function(term, vocabulary);
    case Kind::list:
      return Type::list;
    case Kind::index:
      if (!is_open_type(term.operands[0].type) && term.operands[0].type != Type::list) {
        expect_type(term.operands[0], Type::object);
      }
      return Type::any;
    case Kind::logical_not:
    case Kind::logical_and:
    case Kind::logical_or:
      return check_operands(term, Type::boolean);
    case Kind::conditional:
      expect_type(term.operands[0], Type::boolean);
      return term.operands[1].type == term.operands[2].type ? term.operands[1].type : Type::any;
    case Kind::add: {
      const Type type = common_type(term, term.operands[0], term.operands[1]);
      return type == Type::text || type == Type::any ? type : check_operands(term, Type::integer);
    }
    case Kind::in:
      return check_membership(term);
    default:
      if (!term.is_comparison()) return check_operands(term, Type::integer);
      const Type compared = common_type(term, term.operands[0], term.operands[1]);
      if (term.kind != Kind::equal && term.kind != Kind::not_equal && compared == Type::boolean) {
        throw TermError{term.offset, "true and false have no order", "write 'a < b and b < c' for a range"};
      }
      return Type::boolean;
  }
}

}  // namespace

void expect_type(const Term& term, Type wanted) {
  if (wanted == Type::any || is_open_type(term.type) || term.type == wanted) return;
  throw TermError{
      term.offset, fmt::format("expected {}, but this is {}", to_text(wanted), to_text(term.type)),
      wanted == Type::boolean ? "compare it with something, as in 'count > 0'" : "int() and text() convert"};
}

void check_term(Term& term, const Vocabulary& vocabulary) {
  if (const auto name = term.kind == Term::Kind::subtract ? dashed_header(term) : std::nullopt) {
    throw TermError{term.offset, "this '-' subtracts from a header",
                    fmt::format("write header['{}']", *name)};
  }
  for (Term& operand : term.operands) check_term(operand, vocabulary);
  term.type = type_of_term(term, vocabulary);
}

}  // namespace misstep
