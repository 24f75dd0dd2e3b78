#include "statements.hpp"

#include <algorithm>

#include <re2/re2.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Lines that matter only to the picture, from one that matches `opening` to one that matches `closing`.
struct Decoration {
  RE2 opening;
  RE2 closing;
};

const RE2* end_of_decoration(const std::string& line) {
  static const Decoration blocks[]{
      {R"((?i)<style>.*)", R"((?i).*</style>)"},
      {R"((?i)legend(\s+(top|bottom|left|right|center))*)", R"((?i)end\s?legend)"},
      {R"((?i)((left|right|center)\s+)?(title|header|footer))", R"((?i)end\s?(title|header|footer))"},
      {R"((?i)!(unquoted\s+)?(procedure|definelong|function)\b.*)",
       R"((?i)!end\s?(procedure|definelong|function)|.*\)\s*!return.*)"},
      {R"(accDescr\s*\{.*)", R"(.*\})"},
      {R"(%%\{.*)", R"(.*\}\s*%%.*)"}};
  const auto* block =
      std::ranges::find_if(blocks, [&](const Decoration& one) { return RE2::FullMatch(line, one.opening); });
  return block != std::end(blocks) ? &block->closing : nullptr;
}

bool is_styling(const std::string& line, Dialect dialect) {
  static const RE2 either(
      R"((?i)(acc(Title|Descr)\s*:|(left to right|top to bottom) direction|)"
      R"((direction|scale|hide|show|title|classDef|class|style|click|skin|skinparam|set|caption|)"
      R"(mainframe|sprite|remove|(center\s+|left\s+|right\s+)?(header|footer))\s+[^-:<\s]).*)");
  static const RE2 mermaid_only(R"((%%|#).*)");
  static const RE2 plantuml_only(
      R"((?i)('|!(pragma|theme|\$|define\s|undef|option)|title\s*:|allow_?mixing).*)");
  return RE2::FullMatch(line, either) ||
         RE2::FullMatch(line, dialect == Dialect::mermaid ? mermaid_only : plantuml_only);
}

long open_braces(std::string_view text) {
  return std::ranges::count(text, '{') - std::ranges::count(text, '}');
}

class Splitter {
 public:
  Splitter(std::span<const Phrase> lines, Dialect dialect, Diagnostics& diagnostics)
      : rest_(lines), dialect_(dialect), diagnostics_(diagnostics) {}

  std::vector<Phrase> statements() && {
    static const RE2 open_note(R"((?i)(floating\s+)?note\s+(as\s|(left|right|top|bottom|on|over)\b)[^:]*)");
    static const RE2 end_note(R"((?i)end\s?note)");
    static const RE2 block_comment_end(R"(.*'/.*)");
    static const RE2 inline_comment(R"(/'.*?'/)");
    static const RE2 trailing_comment(R"(\s*%%.*)");
    while (!rest_.empty()) {
      Phrase line = take();
      while (dialect_ == Dialect::plantuml && line.text.ends_with('\\') && !rest_.empty()) {
        line.text.pop_back();
        line.text += take().text;
      }
      if (dialect_ == Dialect::plantuml && RE2::GlobalReplace(&line.text, inline_comment, "") > 0) {
        line.text = std::string(trimmed(line.text));
      }
      if (dialect_ == Dialect::plantuml && line.text.starts_with("/'")) {
        take_until(line, block_comment_end);
      } else if (const RE2* closing = end_of_decoration(line.text)) {
        take_until(line, *closing);
      } else if (is_styling(line.text, dialect_)) {
        skip_braces(line);
      } else if (RE2::FullMatch(line.text, open_note)) {
        statements_.push_back({line.text + " : " + take_until(line, end_note), line.location});
      } else {
        if (dialect_ == Dialect::mermaid) RE2::Replace(&line.text, trailing_comment, "");
        add(line);
      }
    }
    return std::move(statements_);
  }

 private:
  const Phrase& take() {
    const Phrase& line = rest_.front();
    rest_ = rest_.subspan(1);
    return line;
  }

  // Gives the text between `first` and the closing line.
  std::string take_until(const Phrase& first, const RE2& closing) {
    std::string text;
    if (RE2::FullMatch(first.text, closing)) return text;
    while (!rest_.empty()) {
      const Phrase& line = take();
      if (RE2::FullMatch(line.text, closing)) return text;
      text += line.text + " ";
    }
    diagnostics_.error(first.location, "this is never closed, so the rest of the diagram would be lost",
                       "a note of several lines ends with 'end note'");
    return text;
  }

  void skip_braces(const Phrase& first) {
    if (!starts_ignoring_case(first.text, "skinparam") && !first.text.starts_with("sprite")) return;
    long depth = open_braces(first.text);
    if (depth == 0 && !rest_.empty() && rest_.front().text == "{") depth = open_braces(take().text);
    while (depth > 0 && !rest_.empty()) depth += open_braces(take().text);
  }

  void add(const Phrase& line) {
    static const RE2 opening(
        R"((?i)((?:state|frame|package)\s(?:"[^"]*"|\[\[.*?\]\]|#[^\s{]*|[^{":])*|)\{\s*)");
    re2::StringPiece rest(line.text);
    for (std::string head; RE2::Consume(&rest, opening, &head);) {
      if (!head.empty()) statements_.push_back({std::string(trimmed(head)), line.location});
      statements_.push_back({"{", line.location});
    }
    std::string_view text = trimmed({rest.data(), rest.size()});
    long closed = 0;
    for (const long unmatched = -open_braces(text); closed < unmatched && text.ends_with('}'); ++closed) {
      text = trimmed(text.substr(0, text.size() - 1));
    }
    if (!text.empty()) statements_.push_back({std::string(text), line.location});
    statements_.insert(statements_.end(), static_cast<std::size_t>(closed), {"}", line.location});
  }

  std::span<const Phrase> rest_;
  Dialect dialect_;
  Diagnostics& diagnostics_;
  std::vector<Phrase> statements_;
};

bool has_line(std::span<const Phrase> lines, const RE2& pattern) {
  return std::ranges::any_of(lines,
                             [&](const Phrase& line) { return RE2::PartialMatch(line.text, pattern); });
}

std::vector<std::vector<Phrase>> mermaid_diagrams(std::span<const Phrase> lines) {
  static const RE2 header(R"((?i)stateDiagram(?:-v2)?(?:[\s;]+(.*))?)");
  std::vector<std::vector<Phrase>> diagrams;
  for (const Phrase& line : lines) {
    if (std::string rest; RE2::FullMatch(line.text, header, &rest)) {
      diagrams.push_back({{rest.size() > 2 ? rest : "", line.location}});
    } else if (!diagrams.empty() && !line.text.starts_with("```")) {
      diagrams.back().push_back(line);
    }
  }
  return diagrams;
}

std::vector<std::vector<Phrase>> plantuml_diagrams(std::span<const Phrase> lines, bool must_look_like_one) {
  static const RE2 start("^@start");
  static const RE2 of_states(R"((?i)\[\*\]|^state\s|^hide empty description)");
  static const RE2 of_others(
      R"((?i)^(participant|actor|class|interface|entity|component|usecase|object|activate|)"
      R"(database|node|rectangle|autonumber|alt)\s+[^-:\s]|^:.*;$|^\(\*\))");
  std::vector<std::vector<Phrase>> diagrams;
  bool inside = !has_line(lines, start);
  if (inside) diagrams.emplace_back();
  for (const Phrase& line : lines) {
    if (line.text.starts_with("@start") || line.text.starts_with("@end")) {
      inside = line.text.starts_with("@startuml");
      if (inside) diagrams.push_back({{"", line.location}});
    } else if (inside) {
      diagrams.back().push_back(line);
    }
  }
  std::erase_if(diagrams, [&](const std::vector<Phrase>& diagram) {
    return diagram.empty() ||
           (!has_line(diagram, of_states) && (must_look_like_one || has_line(diagram, of_others)));
  });
  return diagrams;
}

}  // namespace

std::vector<Phrase> statements_of(std::span<const Phrase> lines, Dialect dialect, Diagnostics& diagnostics) {
  return Splitter(lines, dialect, diagnostics).statements();
}

std::vector<std::vector<Phrase>> state_diagrams(std::span<const Phrase> lines, Dialect dialect,
                                                bool must_look_like_one) {
  return dialect == Dialect::mermaid ? mermaid_diagrams(lines) : plantuml_diagrams(lines, must_look_like_one);
}

}  // namespace misstep
