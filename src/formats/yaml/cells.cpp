
#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "reader.hpp"

namespace misstep {
namespace {

// Each suggestion compares with every name, so a file that is all mistakes would take quadratic time.
constexpr std::size_t most_suggestions = 50;

class CellReader {
 public:
  CellReader(PlaceId owner, const PlaceNames& names, Diagnostics& diagnostics)
      : owner_(owner), names_(names), diagnostics_(diagnostics) {}

  std::vector<Alternative> read(const YamlNode& cell, bool nested = false) {
    std::vector<Alternative> alternatives;
    for (const YamlNode& node : cell.one_or_many()) {
      if (node.is_list() || node.is_null()) {
        diagnostics_.error(node.location,
                           node.is_list() ? "a list inside a list of alternatives" : "an empty cell",
                           "name the next state, write {} to stay, or leave the event out if it is invalid");
        continue;
      }
      alternatives.push_back(node.is_map() ? long_form(node, nested) : short_form(node));
    }
    return alternatives;
  }

 private:
  Alternative short_form(const YamlNode& node) {
    if (const auto named = parse_effect(node.text)) return {.effect = *named, .location = node.location};
    return {.to = target(node), .location = node.location};
  }

  Alternative long_form(const YamlNode& node, bool nested) {
    static const std::vector<std::string> keys{"if",   "to",      "do",   "output",      "restart", "refuse",
                                               "skip", "unclear", "then", "interrupted", "history", "note"};
    expect_keys(node, keys, diagnostics_);
    Alternative alternative{.effect = effect(node), .location = node.location};
    for (const YamlEntry& entry : node.entries) {
      if (!fits(entry, alternative.effect, nested)) continue;
      read_key(entry.key, entry.node, alternative);
    }
    return alternative;
  }

  void read_key(const std::string& key, const YamlNode& node, Alternative& alternative) {
    if (key == "if") {
      alternative.otherwise = node.is_scalar() && trimmed(node.text) == "else";
      if (!alternative.otherwise) alternative.guard = phrase(node, "a condition");
    } else if (key == "to") {
      if (expect_text(node, diagnostics_)) alternative.to = target(node);
    } else if (key == "do") {
      for (const YamlNode& item : node.one_or_many()) {
        if (auto action = phrase(item, "an assignment")) alternative.actions.push_back(std::move(*action));
      }
    } else if (key == "output") {
      for (const YamlNode& item : node.one_or_many())
        alternative.outputs.push_back({item.value(), item.location});
    } else if (key == "restart") {
      alternative.restart = expect_boolean(node, diagnostics_).value_or(false);
    } else if (key == "history") {
      alternative.history = expect_history(node, diagnostics_);
    } else if (key == "note") {
      alternative.note = expect_text(node, diagnostics_).value_or("");
    } else if (key == "then") {
      alternative.then = read(node, true);
    } else if (key == "interrupted") {
      alternative.interrupted = read(node, true);
    }
  }

  Effect effect(const YamlNode& node) {
    Effect found = Effect::accept;
    for (const auto& [key, its_effect] :
         {std::pair{"refuse", Effect::refuse}, std::pair{"skip", Effect::skip},
          std::pair{"unclear", Effect::unclear}}) {
      const YamlNode* flag = node.find(key);
      if (flag == nullptr || !expect_boolean(*flag, diagnostics_).value_or(false)) continue;
      if (found != Effect::accept) {
        diagnostics_.error(flag->location, "only one of 'refuse', 'skip' and 'unclear' can hold",
                           "make them separate alternatives, each with its own 'if'");
      }
      found = its_effect;
    }
    return found;
  }

  bool fits(const YamlEntry& entry, Effect effect, bool nested) {
    const bool slow = entry.key == "then" || entry.key == "interrupted";
    if (slow && nested) {
      diagnostics_.error(entry.location,
                         fmt::format("'{}' cannot stand inside 'then' or 'interrupted'", entry.key),
                         "put it on the event's own transition");
      return false;
    }
    const bool acts = slow || entry.key == "to" || entry.key == "do" || entry.key == "output";
    if (acts && (effect == Effect::skip || effect == Effect::unclear)) {
      diagnostics_.error(entry.location,
                         fmt::format("'{}' means nothing where the event is not judged", entry.key),
                         "beside 'skip' or 'unclear', only 'if' and 'note' count");
      return false;
    }
    return true;
  }

  std::optional<Phrase> phrase(const YamlNode& node, std::string_view what) {
    if (node.is_scalar() && !trimmed(node.text).empty()) return Phrase{node.text, node.location};
    diagnostics_.error(node.location, fmt::format("expected {}", what),
                       "put quotes around an expression that holds '[', '{', ',', '#' or ': '");
    return std::nullopt;
  }

  std::optional<PlaceId> target(const YamlNode& node) {
    const std::vector<PlaceId> places = names_.find(node.text, owner_);
    if (places.size() == 1) return places[0];
    if (places.size() > 1) {
      diagnostics_.error(node.location, fmt::format("several states are named '{}'", node.text),
                         fmt::format("say which, as 'outer.{}', or rename one", node.text));
    } else if (node.text != "self") {
      const bool suggest = diagnostics_.all().size() < most_suggestions;
      diagnostics_.error(node.location, fmt::format("there is no state '{}'", node.text),
                         suggest ? advice(node.text) : "");
    }
    return std::nullopt;
  }

  std::string advice(const std::string& name) const {
    return did_you_mean(name, names_.all())
        .value_or(fmt::format("add it under 'states'; one with no way out is '{}: {{}}'", name));
  }

  PlaceId owner_;
  const PlaceNames& names_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::vector<Alternative> read_cell(const YamlNode& cell, PlaceId owner, const PlaceNames& names,
                                   Diagnostics& diagnostics) {
  return CellReader(owner, names, diagnostics).read(cell);
}

std::optional<History> expect_history(const YamlNode& node, Diagnostics& diagnostics) {
  const Value value = node.value();
  if (value == Value(true) || value == Value("deep")) return History::deep;
  if (value == Value("shallow")) return History::shallow;
  if (value == Value(false)) return History::none;
  diagnostics.error(node.location, "'history' is true, false or shallow");
  return std::nullopt;
}

}  // namespace misstep
