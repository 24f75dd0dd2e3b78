#include "words.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"

namespace misstep {

bool is_blank(std::string_view cell) {
  return cell.size() <= 6 &&
         is_one_of(tidied(cell), {"", "-", "--", "---", "–", "—", "−", "－", "ー", "·", "."});
}

bool is_forbidding(std::string_view cell) {
  static const RE2 form(
      R"((?i)(?:[✗✘✕✖❌×⛔🚫]|:x:|:no_entry\w*:).*|)"
      R"((?:x|n|no|0|f|false|n/?a|never|invalid|illegal|impossible|forbidden|refused?|reject|deny|)"
      R"(disallowed|prohibited|not (?:allowed|possible|valid|permitted|applicable)|can'?t happen|[-–—]))"
      R"([*†.!]*(?: ?[(,:;].*| [-–—] .*)?)");
  return RE2::FullMatch(tidied(cell), form);
}

bool is_allowing(std::string_view cell) {
  static const RE2 form(R"((?i)[✓✔✅☑√○◯〇●]\x{fe0f}?|:\w*check\w*:|o|y|yes|ok|1|t|true|allow(?:ed)?|valid)");
  return RE2::FullMatch(tidied(cell), form);
}

bool is_staying(std::string_view cell) {
  static const RE2 form(
      R"((?i)\(?(?:=|same(?: state)?|stays?|self|no change|unchanged|ignored?|no-?op)\)?(?: \(.*\))?)");
  return RE2::FullMatch(tidied(cell), form);
}

bool is_nowhere(std::string_view cell) {
  static const RE2 form(
      R"((?i)\[\*\]|[∅●]|none|null|nil|n/a|initial state|)"
      R"([(\[<] ?(?:new|none|start|init|initial|creat|begin|nothing|no |does not exist|n/a|null).*[)\]>])");
  return is_blank(cell) || RE2::FullMatch(tidied(cell), form);
}

bool is_notes_heading(std::string_view heading) {
  return is_one_of(name_key(heading),
                   {"note", "notes", "comments", "remark", "remarks", "description", "備考", "备注"});
}

std::vector<std::string> heading_words(std::string_view heading) {
  static const RE2 word(R"((\p{Lu}?\p{Ll}+|\p{Lu}+|\p{Lo}+|\pN+))");
  std::vector<std::string> words;
  re2::StringPiece rest(heading.data(), heading.size());
  for (std::string next; RE2::FindAndConsume(&rest, word, &next);) words.push_back(lowered(next));
  return words;
}

StateMention state_heading(std::string_view cell) {
  static const RE2 marked(
      R"((?i)(?:(→|->|=>|⇒) ?)?(.+?)(?: ?\((?:(start|initial)|final|terminal|end)(?: state)?\))?)");
  StateMention mention{.name = tidied(cell)};
  if (mention.name.find_first_of("(>\xe2") == std::string::npos) return mention;
  std::string arrow;
  std::string start;
  RE2::FullMatch(std::string(mention.name), marked, &arrow, &mention.name, &start);
  mention.is_start = !arrow.empty() || !start.empty();
  return mention;
}

std::string state_key(std::string_view cell) {
  return name_key(state_heading(cell).name);
}

StateMention state_mention(std::string_view cell, const Sketch& sketch) {
  static const RE2 remarked(R"((.+?)(?: ?\((.*)\)| [-–—] (.*)|[*†‡]+))");
  StateMention mention = state_heading(cell);
  std::string name;
  std::string bracketed;
  std::string dashed;
  if (sketch.find_state(mention.name) || !RE2::FullMatch(mention.name, remarked, &name, &bracketed, &dashed))
    return mention;
  return sketch.find_state(name) ? StateMention{name, bracketed + dashed} : mention;
}

PlaceId add_headed_state(const Phrase& heading, Sketch& sketch) {
  const StateMention mention = state_heading(heading.text);
  if (mention.name == "*") return root_place;
  const PlaceId place = sketch.state(mention.name, heading.location);
  if (mention.is_start) sketch.add_start(place);
  return place;
}

PlaceId add_target_state(const std::string& name, const Location& location, Sketch& sketch,
                         Diagnostics& diagnostics) {
  // Each suggestion compares with every name, so a table that is all mistakes would take quadratic time.
  constexpr std::size_t most_remarks = 50;
  if (!sketch.find_state(name) && diagnostics.all().size() < most_remarks) {
    const auto near = did_you_mean(name, sketch.chart.state_names());
    diagnostics.add({near ? Severity::warning : Severity::note, location,
                     fmt::format("'{}' has no row, so it is a state with no way out", name),
                     near.value_or("")});
  }
  return sketch.state(name, location);
}

Output output_of(const std::string& text, const Location& location) {
  const auto number = parse_integer(text);
  return {number && std::to_string(*number) == text ? Value(*number) : Value(text), location};
}

}  // namespace misstep
