#include "misstep/core/value.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

// One beyond 64 bits: most likely an id, whose neighbours have the same amount.
bool is_long_integer(const Value& value) {
  return value.if_numeral() != nullptr &&
         value.if_numeral()->spelling.find_first_of(".eE") == std::string::npos;
}

}  // namespace

std::optional<double> Value::number() const {
  if (const auto* integer = if_integer()) return static_cast<double>(*integer);
  if (const auto* decimal = if_decimal()) return *decimal;
  return std::nullopt;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value nothing;
  if (const Object* members = if_object()) {
    for (const auto& [name, member] : *members) {
      if (name == key) return member;
    }
  }
  return nothing;
}

std::size_t Value::hash() const {
  if (const auto amount = number()) return std::hash<double>{}(*amount);
  if (const auto* text = if_text()) return std::hash<std::string>{}(*text);
  if (const auto* truth = if_boolean()) return mixed(1, *truth ? 1 : 0);
  std::size_t hash = held_.index();
  if (const List* items = if_list()) {
    for (const Value& item : *items) hash = mixed(hash, item.hash());
  }
  return hash;
}

bool Value::operator==(const Value& other) const {
  if (held_.index() != other.held_.index()) return number() && number() == other.number();
  if (const Numeral* numeral = if_numeral()) {
    return is_long_integer(*this) && is_long_integer(other)
               ? numeral->spelling == other.if_numeral()->spelling
               : number() == other.number();
  }
  if (const List* items = if_list()) return *items == *other.if_list();
  if (const Object* members = if_object()) {
    return members->size() == other.if_object()->size() &&
           std::ranges::all_of(*members,
                               [&](const auto& member) { return other[member.first] == member.second; });
  }
  return held_ == other.held_;
}

std::string to_text(const Value& value) {
  const std::string* text = value.if_text();
  if (text != nullptr) return *text;
  if (value.if_numeral() != nullptr && !is_long_integer(value)) return fmt::format("{}", *value.if_decimal());
  return to_json(value);
}

}  // namespace misstep
