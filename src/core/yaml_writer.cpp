#include <algorithm>
#include <array>
#include <cctype>

#include "misstep/core/text.hpp"
#include "misstep/core/yaml.hpp"

namespace misstep {
namespace {

constexpr std::size_t widest_flow_line = 100;

// Plain only where no YAML reader, of version 1.1 or 1.2, could take it for anything else.
bool can_be_plain(const std::string& text) {
  static constexpr std::array<std::string_view, 9> words{"true", "false", "null", "yes", "no",
                                                         "on",   "off",   "y",    "n"};
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0 || letter >= 0x80; };
  const auto is_tame = [&](unsigned char letter) {
    return is_letter(letter) || std::isdigit(letter) != 0 ||
           std::string_view(" _-./()+=<>").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (text.empty() || text.back() == ' ' || !std::ranges::all_of(text, is_tame)) return false;
  if (parse_duration(text) && is_letter(text.back())) return true;
  return (is_letter(text.front()) || text.front() == '/' || text.starts_with("../")) &&
         std::ranges::count(words, lowered(text)) == 0 && to_json(text).size() == text.size() + 2;
}

bool suits_literal_block(const std::string& text) {
  return text.find('\n') != std::string::npos && text.front() != ' ' && text.front() != '\n' &&
         text.back() != '\n' && text.back() != ' ' && printable(text) == text &&
         to_json(text).find("\\u") == std::string::npos;
}

int nesting_of(const Value& value) {
  int inner = 0;
  if (const auto* items = value.if_list()) {
    for (const Value& item : *items) inner = std::max(inner, nesting_of(item));
  } else if (const auto* members = value.if_object()) {
    for (const auto& member : *members) inner = std::max(inner, nesting_of(member.second));
  } else {
    return value.if_text() != nullptr && suits_literal_block(*value.if_text()) ? 100 : 0;
  }
  return inner + 1;
}

void write_block(const Value& value, std::size_t indent, bool continues_line, std::string& out);

// What follows a key's colon or an item's dash.
void write_member(const Value& value, std::size_t indent, bool after_dash, std::string& out) {
  const int nesting = nesting_of(value);
  const bool scalar = value.if_list() == nullptr && value.if_object() == nullptr;
  if (scalar && nesting > 0) {
    out += " |-\n";
    for (const std::string_view line : split(*value.if_text(), '\n')) {
      out.append(line.empty() ? 0 : indent, ' ').append(line) += '\n';
    }
    return;
  }
  if (nesting <= 2) {
    const std::string line = to_yaml_line(value);
    if (scalar || line.size() == 2 || indent + line.size() <= widest_flow_line) {
      out += " " + line + "\n";
      return;
    }
  }
  out += after_dash ? ' ' : '\n';
  write_block(value, indent, after_dash, out);
}

void write_block(const Value& value, std::size_t indent, bool continues_line, std::string& out) {
  const auto open_line = [&](const std::string& opening) {
    out.append(std::exchange(continues_line, false) ? 0 : indent, ' ') += opening;
  };
  if (const auto* items = value.if_list(); items != nullptr && !items->empty()) {
    for (const Value& item : *items) {
      open_line("-");
      write_member(item, indent + 2, true, out);
    }
  } else if (const auto* members = value.if_object(); members != nullptr && !members->empty()) {
    for (const auto& [key, member] : *members) {
      open_line(to_yaml_line(key) + ":");
      write_member(member, indent + 2, false, out);
    }
  } else {
    open_line(to_yaml_line(value) + "\n");
  }
}

}  // namespace

std::string to_yaml_line(const Value& value) {
  std::vector<std::string> parts;
  if (const auto* items = value.if_list()) {
    for (const Value& item : *items) parts.push_back(to_yaml_line(item));
    return "[" + joined(parts, ", ") + "]";
  }
  if (const auto* members = value.if_object()) {
    for (const auto& [key, member] : *members)
      parts.push_back(to_yaml_line(key) + ": " + to_yaml_line(member));
    return "{" + joined(parts, ", ") + "}";
  }
  return value.if_text() != nullptr && can_be_plain(*value.if_text()) ? *value.if_text() : to_json(value);
}

std::string to_yaml(const Value& value) {
  std::string out;
  write_block(value, 0, false, out);
  return out;
}

}  // namespace misstep
