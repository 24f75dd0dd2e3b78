#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/core/diagnostic.hpp"
#include "misstep/core/value.hpp"

namespace misstep {

// `any` is known only once there is a reply.
enum class Type { any, null, boolean, integer, text, list, object };

Type type_of(const Value& value);
std::string_view to_text(Type type);

// As an expression spells it. Text has no escapes, so it gets the quotes that it does not hold.
std::string literal_text(const Value& value);

// Where a scope finds a name's value.
using Slot = int;

// The names that an expression may use.
struct Vocabulary {
  struct Name {
    std::string text;
    Type type = Type::any;
    Slot slot = 0;
  };

  std::vector<Name> names;
  bool allows_any = false;      // any(low, high), which only a model's actions may use
  bool allows_unknown = false;  // unknown names pass, as type `any`: for parsing without evaluating

  const Name* find(std::string_view text) const;
};

// Whether `name` belongs to the language, or to requests and replies, so that a user cannot declare it.
bool is_reserved_name(std::string_view name);
bool is_identifier(std::string_view name);

// The values behind a vocabulary.
class Scope {
 public:
  virtual Value get(Slot slot) const = 0;
  // `name.key`, for a scope that has a quicker or another way than building the whole of `name`.
  virtual Value member(Slot slot, std::string_view key) const { return get(slot)[key]; }
  // any(low, high)
  virtual std::int64_t choose(std::int64_t low, std::int64_t /*high*/) const { return low; }

 protected:
  ~Scope() = default;
};

class Pattern;

// A node of an expression's tree.
struct Term {
  // clang-format off
  enum class Kind {
    literal, name, list, index, function, negate, logical_not, logical_and, logical_or, conditional,
    add, subtract, multiply, divide, remainder,
    equal, not_equal, less, less_equal, greater, greater_equal, in,
  };
  // clang-format on

  Kind kind = Kind::literal;
  Type type = Type::any;
  Value literal;
  std::string name;          // of a name or a function
  Slot slot = 0;             // of a name; of `body`, in match() and matches()
  std::size_t function = 0;  // which one, in the table of functions
  // `a.b` is an index whose second operand is the literal 'b'.
  std::vector<Term> operands;
  std::shared_ptr<const Pattern> pattern;  // the compiled first operand of match() and matches()
  std::size_t offset = 0;                  // in the expression's text

  bool is_comparison() const { return kind >= Kind::equal; }
};

// A parsed and type-checked expression. Cheap to copy.
class Expression {
 public:
  // Reports what is wrong with `text`, which starts at `location`, and then gives nothing.
  static std::optional<Expression> parse(std::string_view text, const Location& location,
                                         const Vocabulary& vocabulary, Diagnostics& diagnostics,
                                         Type wanted = Type::any);
  static Expression constant(Value value, Location location = {});

  // Both throw InputError on overflow, division by zero, or a value of the wrong type.
  Value evaluate(const Scope& scope) const { return evaluate(root(), scope); }
  bool holds(const Scope& scope) const;  // null does not hold
  // Evaluates one of this expression's own terms.
  Value evaluate(const Term& term, const Scope& scope) const;

  const Term& root() const { return parsed_->root; }
  const std::string& text() const { return parsed_->text; }
  const Location& location() const { return parsed_->location; }
  std::vector<const Term*> terms() const;  // all of them, parents first
  bool uses(std::string_view name) const;

 private:
  struct Parsed {
    Term root;
    std::string text;
    Location location;
  };
  explicit Expression(Parsed parsed) : parsed_(std::make_shared<const Parsed>(std::move(parsed))) {}

  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace misstep
