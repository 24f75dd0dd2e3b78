#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/core/diagnostic.hpp"
#include "misstep/core/time.hpp"
#include "misstep/core/value.hpp"

namespace misstep {

struct YamlEntry;

// A YAML document with the place of every node. Aliases and "<<" merges are already expanded.
struct YamlNode {
  enum class Kind { scalar, list, map };

  Kind kind = Kind::scalar;
  Location location;  // of a quoted scalar: its first character inside the quotes
  std::string text;
  bool quoted = false;  // also a block scalar: it is text whatever it looks like
  std::vector<YamlNode> items;
  std::vector<YamlEntry> entries;

  bool is_scalar() const { return kind == Kind::scalar; }
  bool is_list() const { return kind == Kind::list; }
  bool is_map() const { return kind == Kind::map; }
  bool is_null() const;

  const YamlNode* find(std::string_view key) const;
  // The items of a list, or else the node alone: for keys that take "one or a list".
  std::span<const YamlNode> one_or_many() const;
  // Typed by YAML 1.2's rules: 12, true, null, 1.5, or text.
  Value value() const;
};

struct YamlEntry {
  std::string key;
  Location location;
  YamlNode node;
};

// Throws InputError on bad syntax, a tag, a repeated key, more than one document,
// nesting past 64 levels, or aliases that expand past 100,000 nodes.
YamlNode parse_yaml(const Source& source);

// Block-style YAML, with short lists and maps on one line, that parse_yaml reads back to `value`.
std::string to_yaml(const Value& value);
std::string to_yaml_line(const Value& value);  // flow style

// Each of these reports a node of the wrong sort, and then gives nothing.
bool expect_map(const YamlNode& node, std::string_view what, Diagnostics& diagnostics);
void expect_keys(const YamlNode& map, std::span<const std::string> known, Diagnostics& diagnostics);
std::optional<std::string> expect_text(const YamlNode& node, Diagnostics& diagnostics);
std::optional<bool> expect_boolean(const YamlNode& node, Diagnostics& diagnostics);
std::optional<std::int64_t> expect_integer(const YamlNode& node, std::int64_t least, std::int64_t most,
                                           Diagnostics& diagnostics);
std::optional<Duration> expect_duration(const YamlNode& node, Diagnostics& diagnostics);

}  // namespace misstep
