#include "functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"
#include "term_error.hpp"

namespace misstep {

class Pattern : public RE2 {
 public:
  using RE2::RE2;
};

namespace {

using Operands = std::span<const Value>;

constexpr std::int64_t longest_made_text = std::int64_t{16} << 20;

Value length_of(const Term& call, Operands operands, const Scope& /*scope*/) {
  if (const auto* items = operands[0].if_list()) return items->size();
  if (const auto* members = operands[0].if_object()) return members->size();
  return text_from(operands[0], call).size();
}

Value integer_of(const Term& /*call*/, Operands operands, const Scope& /*scope*/) {
  constexpr double beyond_64_bits = 9.2e18;
  if (operands[0].if_integer() != nullptr) return operands[0];
  if (const auto* truth = operands[0].if_boolean()) return *truth ? 1 : 0;
  if (const auto* decimal = operands[0].if_decimal();
      decimal != nullptr && std::abs(*decimal) < beyond_64_bits) {
    // JSON's 19.99 times 100 is a hair under 1999.
    const double near = std::round(*decimal);
    return static_cast<std::int64_t>(std::abs(near - *decimal) < 1e-6 ? near : *decimal);
  }
  const auto number = parse_whole_number(trimmed(to_text(operands[0])));
  return number ? Value(*number) : Value();
}

Value hexadecimal(const Term& call, Operands operands, const Scope& /*scope*/) {
  const std::int64_t number = integer_from(operands[0], call);
  const std::int64_t width = integer_from(operands[1], call);
  if (number < 0 || width < 1 || width > 64 || (width < 16 && number >> (4 * width) != 0)) {
    throw TermError{call.offset, fmt::format("{} does not fit in {} hexadecimal digits", number, width)};
  }
  return fmt::format("{:0{}x}", number, width);
}

Value repeated(const Term& call, Operands operands, const Scope& /*scope*/) {
  const std::string& text = text_from(operands[0], call);
  const std::int64_t times = integer_from(operands[1], call);
  if (times > longest_made_text / std::max<std::int64_t>(1, std::ssize(text))) {
    throw TermError{call.offset, fmt::format("repeat() would make more than {} MB", longest_made_text >> 20)};
  }
  std::string all;
  for (std::int64_t done = 0; done < times; ++done) all += text;
  return all;
}

Value any_between(const Term& call, Operands operands, const Scope& scope) {
  const std::int64_t low = integer_from(operands[0], call);
  const std::int64_t high = integer_from(operands[1], call);
  if (low > high) throw TermError{call.offset, fmt::format("no integer is in any({}, {})", low, high)};
  return scope.choose(low, high);
}

Value first_group(const Term& call, Operands /*operands*/, const Scope& scope) {
  const Value body = scope.get(call.slot);
  std::array<re2::StringPiece, 2> groups;
  const int wanted = std::min(1, call.pattern->NumberOfCapturingGroups());
  const std::string* text = body.if_text();
  if (text == nullptr ||
      !call.pattern->Match(*text, 0, text->size(), RE2::UNANCHORED, groups.data(), wanted + 1)) {
    return {};
  }
  const re2::StringPiece& group = groups[static_cast<std::size_t>(wanted)];
  return group.data() != nullptr ? Value(std::string(group)) : Value();
}

Value body_matches(const Term& call, Operands /*operands*/, const Scope& scope) {
  const Value body = scope.get(call.slot);
  return body.if_text() != nullptr && RE2::PartialMatch(*body.if_text(), *call.pattern);
}

[[noreturn]] void wrong_operand(const Value& value, const Term& term, Type wanted) {
  throw TermError{term.offset,
                  fmt::format("this needs {}, but was given {}", to_text(wanted), to_text(type_of(value))),
                  "convert it with int() or text()"};
}

}  // namespace

std::int64_t integer_from(const Value& value, const Term& term) {
  if (value.if_integer() == nullptr) wrong_operand(value, term, Type::integer);
  return *value.if_integer();
}

const std::string& text_from(const Value& value, const Term& term) {
  if (value.if_text() == nullptr) wrong_operand(value, term, Type::text);
  return *value.if_text();
}

std::shared_ptr<const Pattern> compile_pattern(const Term& literal) {
  if (literal.literal.if_text() == nullptr)
    throw TermError{literal.offset, "a pattern is written out, in quotes"};
  RE2::Options options;
  options.set_log_errors(false);
  options.set_encoding(RE2::Options::EncodingLatin1);  // a reply is any bytes
  auto pattern = std::make_shared<const Pattern>(*literal.literal.if_text(), options);
  if (!pattern->ok()) throw TermError{literal.offset, "not a valid regular expression: " + pattern->error()};
  return pattern;
}

const std::vector<Function>& functions() {
  using enum Type;
  static const std::vector<Function> all{
      {"len", {any}, integer, length_of},
      {"int", {any}, integer, integer_of},
      {"text",
       {any},
       text,
       [](const Term&, Operands given, const Scope&) { return Value(to_text(given[0])); }},
      {"lower",
       {text},
       text,
       [](const Term& call, Operands given, const Scope&) {
         return Value(lowered(text_from(given[0], call)));
       }},
      {"min",
       {integer, integer},
       integer,
       [](const Term& call, Operands given, const Scope&) {
         return Value(std::min(integer_from(given[0], call), integer_from(given[1], call)));
       }},
      {"max",
       {integer, integer},
       integer,
       [](const Term& call, Operands given, const Scope&) {
         return Value(std::max(integer_from(given[0], call), integer_from(given[1], call)));
       }},
      {"base64",
       {any},
       text,
       [](const Term&, Operands given, const Scope&) { return Value(to_base64(to_text(given[0]))); }},
      {"unbase64",
       {text},
       text,
       [](const Term& call, Operands given, const Scope&) {
         const auto bytes = from_base64(text_from(given[0], call));
         return bytes ? Value(*bytes) : Value();
       }},
      {"hex", {integer, integer}, text, hexadecimal},
      {"repeat", {text, integer}, text, repeated},
      {"any", {integer, integer}, integer, any_between},
      {"match", {text}, text, first_group},
      {"matches", {text}, boolean, body_matches},
  };
  return all;
}

}  // namespace misstep
