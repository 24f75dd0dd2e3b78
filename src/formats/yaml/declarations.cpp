#include <unordered_set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"
#include "reader.hpp"

namespace misstep {
namespace {

using Domain = decltype(ChartArgument::domain);
using Names = std::unordered_set<std::string>;

// The entries under `key`, which may be missing or empty.
std::span<const YamlEntry> entries_under(const YamlNode& document, std::string_view key,
                                         Diagnostics& diagnostics) {
  const YamlNode* node = document.find(key);
  if (node == nullptr || node->is_null() || !expect_map(*node, fmt::format("'{}'", key), diagnostics))
    return {};
  return node->entries;
}

bool expect_new_name(const YamlEntry& entry, const Names& variables, Diagnostics& diagnostics) {
  if (!is_identifier(entry.key)) {
    diagnostics.error(entry.location, fmt::format("'{}' cannot be used in an expression", entry.key),
                      "use letters, digits and '_', and start with a letter");
    return false;
  }
  if (variables.contains(entry.key)) {
    diagnostics.error(entry.location, fmt::format("there is already a variable named '{}'", entry.key),
                      "rename one of them");
    return false;
  }
  return true;
}

void read_variable(const YamlEntry& entry, bool shared, Chart& chart, Diagnostics& diagnostics) {
  if (is_reserved_name(entry.key)) {
    diagnostics.error(entry.location, fmt::format("'{}' is a built-in name", entry.key),
                      fmt::format("call the variable something else, such as 'my_{}'", entry.key));
  }
  Value initial = entry.node.value();
  if (!initial.if_integer() && !initial.if_boolean() && !initial.if_text()) {
    diagnostics.error(entry.node.location,
                      fmt::format("'{}' must start as an integer, true, false or text", entry.key),
                      "count money in cents, and write empty text as ''");
    initial = {};
  }
  chart.variables.add({entry.key, std::move(initial), shared, entry.location});
}

Domain read_range(const YamlNode& node, std::string_view low, std::string_view high,
                  Diagnostics& diagnostics) {
  const auto least = parse_integer(low);
  const auto most = parse_integer(high);
  if (!least || !most) {
    diagnostics.error(node.location, "a range needs a 64-bit integer at each end", "write it as 1..150");
  } else if (*least > *most) {
    diagnostics.error(node.location, "this range is empty", fmt::format("did you mean {}..{}?", high, low));
  } else {
    return IntegerRange{*least, *most};
  }
  return IntegerRange{};
}

Domain read_domain(const YamlNode& node, Diagnostics& diagnostics) {
  static const RE2 range(R"(([-+\d.]*?)\s*\.\.\s*(\S*))");
  if (node.is_map() || node.is_null() || (node.is_list() && node.items.empty())) {
    diagnostics.error(node.location, "an argument needs values to choose from",
                      "write 1..150, a list such as [red, green], or \"{{expression}}\" in quotes");
    return Value::List{Value{}};
  }
  std::string low;
  std::string high;
  if (node.is_scalar() && node.text.find("{{") != std::string::npos) return Phrase{node.text, node.location};
  if (node.is_scalar() && RE2::FullMatch(node.text, range, &low, &high) && !low.empty()) {
    return read_range(node, low, high, diagnostics);
  }
  Value::List values;
  for (const YamlNode& item : node.one_or_many()) {
    if (!item.quoted && RE2::FullMatch(item.text, range, &low, &high) && !low.empty()) {
      diagnostics.error(item.location, "a range cannot stand in a list",
                        "drop the brackets, or list the values");
    }
    values.push_back(item.value());
  }
  return values;
}

ChartEvent read_event(const YamlEntry& entry, const Names& variables, Diagnostics& diagnostics) {
  ChartEvent event{.name = entry.key, .location = entry.location};
  if (entry.node.is_null() || !expect_map(entry.node, "an event's arguments", diagnostics)) return event;
  for (const YamlEntry& argument : entry.node.entries) {
    if (!expect_new_name(argument, variables, diagnostics)) continue;
    if (is_reserved_name(argument.key)) {
      diagnostics.warning(argument.location, fmt::format("'{}' is also a built-in name", argument.key),
                          fmt::format("in a config, write args.{} for the argument", argument.key));
    }
    event.arguments.push_back({argument.key, read_domain(argument.node, diagnostics), argument.location});
  }
  return event;
}

void read_event_list(const YamlNode& list, Chart& chart, Diagnostics& diagnostics) {
  Names seen;
  for (const YamlNode& item : list.items) {
    const auto name = expect_text(item, diagnostics);
    if (name && seen.insert(*name).second) chart.events.add({.name = *name, .location = item.location});
  }
}

}  // namespace

void read_declarations(const YamlNode& document, Chart& chart, Diagnostics& diagnostics) {
  if (const YamlNode* entities = document.find("entities")) {
    chart.entities = expect_integer(*entities, 1, most_entities, diagnostics).value_or(1);
  }
  Names variables;
  for (const bool shared : {false, true}) {
    for (const YamlEntry& entry : entries_under(document, shared ? "shared" : "vars", diagnostics)) {
      if (!expect_new_name(entry, variables, diagnostics)) continue;
      variables.insert(entry.key);
      read_variable(entry, shared, chart, diagnostics);
    }
  }
  if (const YamlNode* events = document.find("events"); events != nullptr && events->is_list()) {
    read_event_list(*events, chart, diagnostics);
    return;
  }
  for (const YamlEntry& entry : entries_under(document, "events", diagnostics)) {
    chart.events.add(read_event(entry, variables, diagnostics));
  }
}

}  // namespace misstep
