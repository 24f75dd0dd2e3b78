#include <map>
#include <set>
#include <unordered_map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"
#include "statements.hpp"

// Mermaid took its state diagrams from PlantUML, so one parser reads both.
namespace misstep {
namespace {

using ShapeKind = Shape::Kind;

// A state may be mentioned in several composites. It lies in the first with the strongest claim.
enum class Claim { none, mentioned, starts_here, declared, opened };

ShapeKind kind_of_stereotype(const std::string& text) {
  static const RE2 stereotype(R"((?:<<|\[\[)\s*([\w*]+)\s*(?:>>|\]\]))");
  static const std::map<std::string, ShapeKind> kinds{{"choice", ShapeKind::choice},
                                                      {"fork", ShapeKind::fork},
                                                      {"join", ShapeKind::join},
                                                      {"start", ShapeKind::start},
                                                      {"end", ShapeKind::end},
                                                      {"history", ShapeKind::history},
                                                      {"history*", ShapeKind::deep_history},
                                                      {"entrypoint", ShapeKind::choice},
                                                      {"exitpoint", ShapeKind::choice},
                                                      {"inputpin", ShapeKind::choice},
                                                      {"outputpin", ShapeKind::choice},
                                                      {"junction", ShapeKind::choice}};
  std::string name;
  const auto found = RE2::PartialMatch(text, stereotype, &name) ? kinds.find(lowered(name)) : kinds.end();
  return found != kinds.end() ? found->second : ShapeKind::state;
}

std::string unquoted(std::string_view text) {
  text = trimmed(text);
  const bool wrapped = text.size() > 1 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
  return std::string(wrapped ? text.substr(1, text.size() - 2) : text);
}

std::string label_text(std::string text) {
  static const RE2 line_break(R"(\\[nlrt])");
  static const RE2 link(R"(\[\[[^\s{\]]*(?:\{[^}]*\})?\s*(.*?)\]\])");
  static const RE2 emphasis(R"(\*\*(.+?)\*\*|""(.+?)"
                            ")");
  RE2::GlobalReplace(&text, line_break, " ");
  RE2::GlobalReplace(&text, link, R"(\1)");
  RE2::GlobalReplace(&text, emphasis, R"(\1\2)");
  text = tidied(without_markup(unquoted(text)));
  if (text.size() > 1 && text.ends_with(';')) text.pop_back();
  return text;
}

class DiagramParser {
 public:
  DiagramParser(Dialect dialect, Diagnostics& diagnostics) : dialect_(dialect), diagnostics_(diagnostics) {}

  Diagram parse(std::span<const Phrase> lines) && {
    diagram_.location = lines.front().location;
    for (const Phrase& statement : statements_of(lines, dialect_, diagnostics_)) {
      at_ = statement.location;
      if (statement.text.starts_with("!include")) {
        diagnostics_.warning(at_, "included files are not read",
                             "if it holds states or arrows, paste them in");
      } else if (!structure(statement.text) && !declaration(statement.text) && !note(statement.text) &&
                 !link_or_description(statement.text)) {
        diagnostics_.warning(at_, "this line is not understood, and is left out",
                             "an arrow is written 'from --> to : event [guard] / action'");
      }
    }
    if (open_.size() > 1) {
      diagnostics_.error(diagram_.shapes[open_.back().owner].location, "a '{' is never closed",
                         "add the missing '}'");
    }
    return std::move(diagram_);
  }

 private:
  bool structure(const std::string& text) {
    static const RE2 divider(R"(--+|\|\|+)");
    static const RE2 frame(R"((?i)(frame|package)\s+[^-:\s].*)");
    if (text == "{") {
      if (open_.size() > most_nesting) {
        throw InputError(at_, fmt::format("states may be nested at most {} deep", most_nesting));
      }
      if (last_declared_) claim(*last_declared_, Claim::opened);
      open_.push_back(last_declared_ ? Compartment{*last_declared_, 0} : open_.back());
    } else if ((text == "}" || text == "end state") && open_.size() > 1) {
      open_.pop_back();
    } else if (RE2::FullMatch(text, divider)) {
      ++open_.back().region;
    } else if (!RE2::FullMatch(text, frame)) {
      return false;
    }
    last_declared_.reset();
    return true;
  }

  bool declaration(const std::string& text) {
    static const RE2 form(
        R"re((?i)state\s+(?:"([^"]*)"\s*as\s+("[^"]*"|[^\s:<#]+)|([^\s:"]+)\s+as\s+"([^"]*)"|)re"
        R"re(([^\s:"]+)\s+as\s+([^\s:<#]+)|("[^"]*"|[^-\s:<#][^:<#$\[]*))(.*))re");
    static const RE2 decoration(R"(^(?:\s+|<<.*?>>|\[\[.*?\]\]|:::[\w-]+|#[^\s:]*(?::[^\s:]+)*|\$\w+|;)*)");
    std::string parts[7];
    std::string rest;
    if (!RE2::FullMatch(text, form, &parts[0], &parts[1], &parts[2], &parts[3], &parts[4], &parts[5],
                        &parts[6], &rest) ||
        parts[6].find("->") != std::string::npos) {
      return false;
    }
    const ShapeId id = mention(parts[1] + parts[2] + parts[5] + parts[6], Claim::declared);
    Shape& shape = diagram_.shapes[id];
    if (const std::string title = label_text(parts[0] + parts[3] + parts[4]); !title.empty())
      shape.title = title;
    if (const ShapeKind kind = kind_of_stereotype(rest); kind != ShapeKind::state) shape.kind = kind;
    RE2::Replace(&rest, decoration, "");
    last_declared_ = id;
    if (rest.starts_with(':')) describe(id, rest.substr(1));
    return rest.empty() || rest.starts_with(':');
  }

  bool note(const std::string& text) {
    static const RE2 attached(R"((?i)note\s+(?:left|right|top|bottom)\s+of\s+("[^"]*"|[^\s:]+)[^:]*:(.*))");
    static const RE2 floating(R"((?i)(?:floating\s+)?note\s+(?:".*"\s*)?as\s+([^\s:]+).*)");
    static const RE2 other(R"((?i)(?:floating\s+)?note\s+(left|right|top|bottom|on|over)\b.*)");
    std::string id;
    std::string words;
    if (RE2::FullMatch(text, attached, &id, &words)) {
      const auto found = ids_.find(name_key(unquoted(id)));
      if (found == ids_.end() && dialect_ == Dialect::plantuml) return true;
      diagram_.shapes[mention(id, Claim::none)].notes.push_back(label_text(words));
      return true;
    }
    if (!RE2::FullMatch(text, floating, &id)) return RE2::FullMatch(text, other);
    floating_notes_.insert(name_key(id));
    return true;
  }

  bool link_or_description(const std::string& text) {
    static const RE2 head_and_label(R"(((?:"[^"]*"|\[[^\]]*\]|:::|[^:])+)(?::(.*))?)");
    static const RE2 mermaid_arrow(R"((.+?)\s*()(-+)(>)\s*(.+))");
    static const RE2 plantuml_arrow(
        R"((?i)(.+?)\s*(<?)((?:-+|\.\.+)(?:\[[^\]]*\])?(?:left|right|up|down|le?|ri?|u|do?)?(?:\[[^\]]*\])?[-.]*)(>)>?\s*(.+))");
    static const RE2 plantuml_reversed(
        R"((?i)(.+?)\s*(<)(-+(?:\[[^\]]*\])?(?:(?:left|right|up|down|le?|ri?|u|do?)(?:\[[^\]]*\])?-)?-*)()\s*(.+))");
    static const RE2 one_word(R"("[^"]*"|[^\s{}()!;@<>|]+;?)");
    static const RE2 to_a_note(R"(\S+\s*\.\.+\s*\S+)");
    std::string head, label, left, back, shaft, forth, right;
    if (!RE2::FullMatch(text, head_and_label, &head, &label)) return false;
    head = std::string(trimmed(head));
    const auto is_arrow = [&](const RE2& arrow) {
      return RE2::FullMatch(head, arrow, &left, &back, &shaft, &forth, &right);
    };
    if (dialect_ == Dialect::mermaid ? is_arrow(mermaid_arrow)
                                     : is_arrow(plantuml_arrow) || is_arrow(plantuml_reversed)) {
      if (right.find("->") != std::string::npos || right.starts_with('|')) return false;
      if (shaft.find("hidden") != std::string::npos) return true;
      if (!forth.empty()) link(left, right, label);
      if (!back.empty()) link(right, left, label);
      return true;
    }
    if (RE2::FullMatch(head, to_a_note)) return true;
    if (!RE2::FullMatch(head, one_word) || head.find("--") != std::string::npos) return false;
    if (head.starts_with("[*]")) return true;
    if (label.empty() && dialect_ == Dialect::plantuml && !text.ends_with(':'))
      return ids_.contains(name_key(head));
    describe(mention(head, label.empty() ? Claim::declared : Claim::mentioned), label);
    return true;
  }

  void describe(ShapeId id, const std::string& text) {
    if (std::string words = label_text(text); !words.empty())
      diagram_.shapes[id].descriptions.push_back({words, at_});
  }

  void link(const std::string& left, const std::string& right, const std::string& label) {
    const auto is_note = [&](const std::string& id) { return floating_notes_.contains(name_key(id)); };
    if (is_note(left) || is_note(right)) return;
    const ShapeId from = endpoint(left, ShapeKind::start, Claim::mentioned);
    const bool starts = diagram_.shapes[from].kind == ShapeKind::start;
    const ShapeId to = endpoint(right, ShapeKind::end, starts ? Claim::starts_here : Claim::mentioned);
    diagram_.links.push_back({from, to, {label_text(label), at_}});
  }

  ShapeId endpoint(const std::string& text, ShapeKind kind_of_star, Claim strength) {
    static const RE2 history(R"((.*)\[[Hh](\*?)\].*)");
    if (text.starts_with("[*]")) return pseudostate(kind_of_star, open_.back());
    std::string owner;
    std::string deep;
    if (!RE2::FullMatch(text, history, &owner, &deep)) return mention(text, strength);
    return pseudostate(deep.empty() ? ShapeKind::history : ShapeKind::deep_history,
                       owner.empty() ? open_.back() : Compartment{mention(owner, strength), 0});
  }

  ShapeId pseudostate(ShapeKind kind, Compartment home) {
    const auto [found, is_new] = pseudostates_.try_emplace({kind, home});
    if (is_new) found->second = add({.kind = kind, .home = home});
    return found->second;
  }

  ShapeId mention(std::string text, Claim strength) {
    static const RE2 decoration(R"((?:\s*:::[\w-]+|\s*<<.*?>>|\s+#\S+|\s*;)+\s*$)");
    const ShapeKind kind = text.starts_with("==") ? ShapeKind::join : kind_of_stereotype(text);
    RE2::Replace(&text, decoration, "");
    text = tidied(unquoted(text));
    const auto [found, is_new] = ids_.try_emplace(key_of(text));
    if (is_new) found->second = add({.kind = kind, .id = text, .home = open_.back()});
    // Mermaid draws a state inside any composite that mentions it, wherever else it appears.
    const bool outermost =
        dialect_ == Dialect::mermaid && open_.size() == 1 && strength != Claim::starts_here;
    claim(found->second, outermost ? Claim::none : strength);
    return found->second;
  }

  // Case does not count, except that "Idle" may hold a state "idle". "outer.inner" also names a substate.
  std::string key_of(const std::string& id) const {
    const std::string& owner = diagram_.shapes[open_.back().owner].id;
    if (ids_.contains(" " + id) || (owner != id && equal_ignoring_case(owner, id))) return " " + id;
    std::string key = name_key(id);
    const std::size_t dot = key.rfind('.');
    if (dot == std::string::npos) return key;
    const auto inner = ids_.find(key.substr(dot + 1));
    if (inner == ids_.end()) return key;
    const Shape& outer = diagram_.shapes[diagram_.shapes[inner->second].home.owner];
    return !outer.id.empty() && key.substr(0, dot).ends_with(name_key(outer.id)) ? inner->first : key;
  }

  ShapeId add(Shape shape) {
    if (diagram_.shapes.size() > most_states) {
      throw InputError(at_, fmt::format("a model may have at most {} states", most_states));
    }
    shape.location = at_;
    claims_.add(Claim::none);
    return diagram_.shapes.add(std::move(shape));
  }

  void claim(ShapeId id, Claim strength) {
    const ShapeId owner = open_.back().owner;
    if (strength <= claims_[id] || owner == id || diagram_.lifted(owner, id)) return;
    // Going into detail about a substate at the outermost level does not pull it out of its composite.
    if (owner == canvas && diagram_.shapes[id].home.owner != canvas && strength != Claim::starts_here) return;
    claims_[id] = strength;
    diagram_.shapes[id].home = open_.back();
  }

  Dialect dialect_;
  Diagnostics& diagnostics_;
  Diagram diagram_;
  Location at_;
  std::vector<Compartment> open_{Compartment{}};
  std::optional<ShapeId> last_declared_;
  Indexed<ShapeId, Claim> claims_{Claim::opened};
  std::unordered_map<std::string, ShapeId> ids_;
  std::map<std::pair<ShapeKind, Compartment>, ShapeId> pseudostates_;
  std::set<std::string> floating_notes_;
};

}  // namespace

Diagram parse_diagram(std::span<const Phrase> lines, Dialect dialect, Diagnostics& diagnostics) {
  return DiagramParser(dialect, diagnostics).parse(lines);
}

}  // namespace misstep
