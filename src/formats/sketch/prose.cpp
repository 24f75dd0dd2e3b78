#include "prose.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/core/text.hpp"
#include "misstep/core/value.hpp"

namespace misstep {
namespace {

std::string entity_text(const std::string& name) {
  static const std::map<std::string, std::string> named{
      {"amp", "&"},  {"lt", "<"},    {"gt", ">"},    {"quot", "\""}, {"apos", "'"},
      {"nbsp", " "}, {"ast", "*"},   {"colon", ":"}, {"semi", ";"},  {"num", "#"},
      {"rarr", "→"}, {"mdash", "—"}, {"ndash", "–"}, {"check", "✓"}, {"cross", "✗"},
      {"le", "≤"},   {"ge", "≥"},    {"ne", "≠"},    {"vert", "|"},  {"times", "×"}};
  if (const auto found = named.find(name); found != named.end()) return found->second;
  if (const auto code = parse_integer(name); code && *code > 0 && *code < 0xd800) {
    return to_text(*parse_json(fmt::format(R"("\u{:04x}")", *code)));
  }
  return {};
}

// HTML's "&lt;" and "&#60;", and Mermaid's "#lt;" and "#60;".
std::string without_entities(const std::string& text) {
  static const RE2 entity(R"((?s)(.*?)((?:&#|&|#)(\w{1,8});))");
  std::string plain;
  re2::StringPiece rest(text);
  for (std::string before, whole, name; RE2::Consume(&rest, entity, &before, &whole, &name);) {
    const std::string meaning = entity_text(name);
    plain += before + (meaning.empty() ? whole : meaning);
  }
  return plain.append(rest.data(), rest.size());
}

// Where the action starts. The slashes of "I/O", "N/A" and "POST /orders/pay" belong to the event.
std::size_t action_slash(std::string_view text) {
  static const RE2 in_a_name(R"(\b\p{Lu}/\p{Lu}\b|\b(GET|POST|PUT|PATCH|DELETE)\b|://|^/\S|/.*/)");
  const bool only_spaced = RE2::PartialMatch(text, in_a_name);
  int depth = 0;
  for (std::size_t index = 0; index < text.size(); ++index) {
    depth += text[index] == '[' || text[index] == '(' ? 1 : 0;
    depth -= depth > 0 && (text[index] == ']' || text[index] == ')') ? 1 : 0;
    if (text[index] != '/' || depth > 0) continue;
    const bool opens = index == 0 || text[index - 1] == ' ' || text[index - 1] == ']';
    if (!only_spaced ||
        (opens && (text.substr(index + 1).starts_with(' ') || text.substr(0, index).find(']') != text.npos)))
      return index;
  }
  return text.starts_with('/') && text.find('=') != text.npos ? 0 : text.npos;
}

}  // namespace

std::string tidied(std::string_view text) {
  std::string tidy;
  bool spaced = false;
  while (!text.empty()) {
    std::size_t blank = std::string_view(" \t\r\n").find(text[0]) != text.npos ? 1 : 0;
    if (text.starts_with("\u00a0")) blank = 2;
    if (text.starts_with("\u200b") || text.starts_with("\u3000") || text.starts_with("\ufeff")) blank = 3;
    if (blank == 0) {
      if (spaced && !tidy.empty()) tidy += ' ';
      tidy += text[0];
    }
    spaced = blank > 0;
    text.remove_prefix(std::max<std::size_t>(blank, 1));
  }
  return tidy;
}

std::string without_markup(std::string text) {
  static const RE2 line_break(R"((?i)</?br\s*/?>)");
  static const RE2 tag(
      R"((?i)<!--.*?-->|</?(?:[abisu]|em|strong|code|span|font|color|size|back|center|small|su[bp]|div|p|nobr|kbd|tt))"
      R"((?:[:\s][^<>]*[:="#\w])?>|<&[\w-]+>)");
  if (text.find('<') != text.npos) {
    RE2::GlobalReplace(&text, line_break, "\n");
    RE2::GlobalReplace(&text, tag, "");
  }
  return text.find(';') != text.npos ? without_entities(text) : text;
}

std::string name_key(std::string_view name) {
  return lowered(tidied(name));
}

std::vector<std::string> split_outside_brackets(std::string_view text,
                                                std::initializer_list<std::string_view> separators) {
  std::vector<std::string> parts(1);
  int depth = 0;
  bool quoted = false;
  for (std::size_t index = 0; index < text.size();) {
    const auto* separator =
        std::ranges::find_if(separators, [&](auto one) { return text.substr(index).starts_with(one); });
    if (separator != separators.end() && depth == 0 && !quoted) {
      parts.emplace_back();
      index += separator->size();
      continue;
    }
    const char next = text[index++];
    const bool opens_quote =
        parts.back().empty() || std::string_view(" =(").find(parts.back().back()) != text.npos;
    if (next == '\'' && (quoted || opens_quote)) quoted = !quoted;
    if (!quoted && (next == '(' || next == '[' || next == '{')) ++depth;
    if (!quoted && depth > 0 && (next == ')' || next == ']' || next == '}')) --depth;
    parts.back() += next;
  }
  for (std::string& part : parts) part = tidied(part);
  std::erase(parts, "");
  return parts;
}

Label parse_label(std::string_view text) {
  Label label;
  const std::size_t slash = action_slash(text);
  if (slash != text.npos) label.action = trimmed(text.substr(slash + 1));
  label.event = tidied(text.substr(0, slash));
  const std::size_t open = label.event.find('[');
  const std::size_t close = label.event.rfind(']');
  if (open != text.npos && close != text.npos && open + 1 < close &&
      (open == 0 || close + 1 == label.event.size())) {
    label.guard = tidied(label.event.substr(open + 1, close - open - 1));
    label.event = tidied(label.event.erase(open, close - open + 1));
  }
  if (label.event.size() > 2 && label.event.ends_with("()")) label.event.resize(label.event.size() - 2);
  return label;
}

}  // namespace misstep
