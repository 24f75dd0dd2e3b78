#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/core/yaml.hpp"

namespace misstep {
namespace {

Value plain_scalar(const std::string& text) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  if (const auto integer = parse_integer(text)) return *integer;
  double decimal = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), decimal);
  const bool whole_text = error == std::errc() && end == text.data() + text.size();
  if (!whole_text || !std::isfinite(decimal) || text.find('.') == std::string::npos) return text;
  return parse_json(text).value_or(decimal);  // which keeps the spelling, unless it is one like ".5"
}

std::string found_instead(const YamlNode& node) {
  if (node.is_null()) return "nothing";
  return node.is_scalar() ? fmt::format("'{}'", shortened(node.text, 60))
         : node.is_list() ? "a list"
                          : "a map";
}

void report_expected(std::string_view wanted, const YamlNode& node, Diagnostics& diagnostics,
                     std::string hint = {}) {
  diagnostics.error(node.location, fmt::format("expected {}, found {}", wanted, found_instead(node)),
                    std::move(hint));
}

}  // namespace

bool YamlNode::is_null() const {
  return is_scalar() && !quoted &&
         (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL");
}

const YamlNode* YamlNode::find(std::string_view key) const {
  const auto entry = std::ranges::find(entries, key, &YamlEntry::key);
  return entry != entries.end() ? &entry->node : nullptr;
}

std::span<const YamlNode> YamlNode::one_or_many() const {
  return is_list() ? std::span(items) : std::span(this, 1);
}

Value YamlNode::value() const {
  if (is_null()) return {};
  if (is_scalar()) return quoted ? Value(text) : plain_scalar(text);
  if (is_list()) {
    Value::List list;
    for (const YamlNode& item : items) list.push_back(item.value());
    return list;
  }
  Value::Object object;
  for (const YamlEntry& entry : entries) object.emplace_back(entry.key, entry.node.value());
  return object;
}

bool expect_map(const YamlNode& node, std::string_view what, Diagnostics& diagnostics) {
  if (!node.is_map()) report_expected(fmt::format("a map for {}", what), node, diagnostics);
  return node.is_map();
}

void expect_keys(const YamlNode& map, std::span<const std::string> known, Diagnostics& diagnostics) {
  for (const YamlEntry& entry : map.entries) {
    if (std::ranges::find(known, entry.key) != known.end()) continue;
    // `{if: min(a, b) > 0}` arrives as a second key with no value.
    const bool split_by_comma = entry.node.is_null() && !nearest(entry.key, known);
    diagnostics.error(entry.location, fmt::format("unknown key '{}'", entry.key),
                      split_by_comma ? "if this is part of an expression, put the whole of it in quotes"
                                     : suggestion(entry.key, known));
  }
}

std::optional<std::string> expect_text(const YamlNode& node, Diagnostics& diagnostics) {
  if (node.is_scalar() && !node.is_null()) return node.text;
  report_expected("text", node, diagnostics, "put it in quotes if it holds any of ! { [ , # or ': '");
  return std::nullopt;
}

std::optional<bool> expect_boolean(const YamlNode& node, Diagnostics& diagnostics) {
  if (const Value value = node.value(); value.if_boolean() != nullptr) return *value.if_boolean();
  report_expected("true or false", node, diagnostics);
  return std::nullopt;
}

std::optional<std::int64_t> expect_integer(const YamlNode& node, std::int64_t least, std::int64_t most,
                                           Diagnostics& diagnostics) {
  const std::optional<std::int64_t> number = parse_integer(node.text);
  if (number && *number >= least && *number <= most) return number;
  report_expected(fmt::format("a whole number from {} to {}", least, most), node, diagnostics);
  return std::nullopt;
}

std::optional<Duration> expect_duration(const YamlNode& node, Diagnostics& diagnostics) {
  const std::optional<Duration> duration = parse_duration(node.text);
  if (!duration) {
    report_expected("a duration", node, diagnostics,
                    parse_integer(node.text) ? fmt::format("add a unit: {0}s or {0}ms", node.text)
                                             : "write it like 250ms, 5s, 30m or 8h");
  }
  return duration;
}

}  // namespace misstep
