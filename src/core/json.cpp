#include <array>
#include <cmath>
#include <iterator>

#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <fmt/core.h>

#include "misstep/core/value.hpp"
#include "utf8.hpp"

namespace misstep {
namespace {

Value from_boost(const boost::json::value& json) {
  using boost::json::kind;
  switch (json.kind()) {
    case kind::bool_:
      return json.get_bool();
    case kind::int64:
      return json.get_int64();
    case kind::uint64:  // too large to count with, but it may be an id that is sent back
      return std::to_string(json.get_uint64());
    case kind::double_:
      return json.get_double();
    case kind::string:
      return std::string_view(json.get_string());
    case kind::array: {
      Value::List items;
      items.reserve(json.get_array().size());
      for (const auto& item : json.get_array()) items.push_back(from_boost(item));
      return items;
    }
    case kind::object: {
      Value::Object members;
      members.reserve(json.get_object().size());
      for (const auto& member : json.get_object())
        members.emplace_back(member.key(), from_boost(member.value()));
      return members;
    }
    default:
      return {};
  }
}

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
  } else if (const auto* decimal = value.if_decimal(); decimal != nullptr && std::isfinite(*decimal)) {
    out += fmt::format("{:.15g}", *decimal);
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

std::optional<Value> parse_json(std::string_view text) {
  std::array<unsigned char, 2048> room;  // most replies fit, and then the parser allocates nothing
  boost::json::monotonic_resource memory(room.data(), room.size());
  boost::json::parse_options options;
  options.max_depth = 256;
  options.allow_invalid_utf8 = true;
  boost::json::error_code error;
  const boost::json::value json = boost::json::parse(text, error, &memory, options);
  if (error) return std::nullopt;
  return from_boost(json);
}

}  // namespace misstep
