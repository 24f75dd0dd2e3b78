#include <cmath>
#include <iterator>

#include <fmt/core.h>

#include "misstep/core/value.hpp"
#include "utf8.hpp"

namespace misstep {
namespace {

// Boost.JSON's writer spells 19.99 as 1.999E1, and passes stray bytes through. The escapes here also suit
// YAML, which allows fewer characters in a quoted string than JSON does.
void write_string(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = take_character(text).value_or(U'\ufffd');
    if (character == '"' || character == '\\') {
      out += {'\\', before.front()};
    } else if (character == '\n' || character == '\r' || character == '\t') {
      out += character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t";
    } else if (character < ' ' || (character >= 0x7f && character < 0xa0) || character == 0x2028 ||
               character == 0x2029 || character == 0xfeff || (character >= 0xfffd && character <= 0xffff)) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", static_cast<std::uint32_t>(character));
    } else {
      out += before.substr(0, before.size() - text.size());
    }
  }
  out += '"';
}

void write_json(const Value& value, std::string& out) {
  if (const auto* text = value.if_text()) {
    write_string(*text, out);
  } else if (const auto* integer = value.if_integer()) {
    out += std::to_string(*integer);
  } else if (const auto* truth = value.if_boolean()) {
    out += *truth ? "true" : "false";
  } else if (const auto* numeral = value.if_numeral()) {
    out += numeral->spelling;
  } else if (const auto* decimal = value.if_decimal(); decimal != nullptr && std::isfinite(*decimal)) {
    out += fmt::format("{:.15g}", *decimal);  // it was computed, and 0.1 + 0.2 should read as 0.3
  } else if (const auto* items = value.if_list()) {
    out += '[';
    for (const Value& item : *items) {
      if (&item != items->data()) out += ',';
      write_json(item, out);
    }
    out += ']';
  } else if (const auto* members = value.if_object()) {
    out += '{';
    for (const auto& member : *members) {
      if (&member != members->data()) out += ',';
      write_string(member.first, out);
      out += ':';
      write_json(member.second, out);
    }
    out += '}';
  } else {
    out += "null";
  }
}

}  // namespace

std::string to_json(const Value& value) {
  std::string out;
  write_json(value, out);
  return out;
}

}  // namespace misstep
