#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "list_columns.hpp"
#include "misstep/core/text.hpp"
#include "words.hpp"

namespace misstep {
namespace {

class ListReader {
 public:
  ListReader(const SourceTable& table, ListColumns columns, Diagnostics& diagnostics)
      : table_(table), columns_(std::move(columns)), diagnostics_(diagnostics), sketch_(table.location()) {}

  Chart read() && {
    for (const TableRow& row : table_.rows) {
      for (const std::string& name : listed(row[*columns_.to].text)) targets_.insert(state_key(name));
      for (const std::size_t column : {*columns_.from, *columns_.to}) {
        for (const std::string& name : listed(row[column].text)) names_.insert(state_key(name));
      }
    }
    for (const std::size_t column : columns_.others) {
      const Phrase& heading = table_.header[column];
      if (is_notes_heading(heading.text)) continue;
      diagnostics_.note(heading.location, fmt::format("the column '{}' is kept as a note", heading.text),
                        "the columns that count are from, to, event, guard, action and output");
    }
    const Phrase* sources = nullptr;
    for (const TableRow& row : table_.rows) {
      if (is_section_title(row)) continue;
      // Merged cells leave the source only in their first row.
      if (sources == nullptr || !row[*columns_.from].text.empty()) sources = &row[*columns_.from];
      read_row(row, *sources);
    }
    return std::move(sketch_).finish(diagnostics_);
  }

 private:
  static std::vector<std::string> listed(const std::string& cell) {
    std::vector<std::string> names =
        split_outside_brackets(cell, {", or ", ",", ";", "\n", "|", " / ", " or ", "、", "，"});
    if (names.empty()) names.emplace_back();
    return names;
  }

  // "a/b" is two states only where both are known; "a (remark)" is one that is known.
  std::vector<StateMention> mentions(const std::string& cell) const {
    static const RE2 remarked(R"((.+?) ?\((.*)\))");
    const auto is_known = [&](const std::string& name) { return names_.contains(name_key(name)); };
    std::vector<StateMention> all;
    for (const std::string& entry : listed(cell)) {
      std::vector<std::string> names = split_outside_brackets(entry, {"/"});
      if (names.empty() || !std::ranges::all_of(names, is_known)) names = {entry};
      for (const std::string& name : names) {
        StateMention& mention = all.emplace_back(state_heading(name));
        StateMention shorter;
        if (RE2::FullMatch(mention.name, remarked, &shorter.name, &shorter.remark) && is_known(shorter.name))
          mention = shorter;
      }
    }
    return all;
  }

  bool is_section_title(const TableRow& row) {
    const auto filled = std::ranges::count_if(row, [](const Phrase& cell) { return !cell.text.empty(); });
    if (filled > 1 || row[0].text.empty() || (columns_.from == 0 && targets_.contains(name_key(row[0].text))))
      return false;
    diagnostics_.warning(row[0].location, "this row has no transition, and is left out");
    return true;
  }

  std::string text_in(const TableRow& row, std::optional<std::size_t> column) const {
    if (!column || is_blank(row[*column].text)) return {};
    return column != columns_.event && is_one_of(name_key(row[*column].text), {"none", "n/a"})
               ? ""
               : row[*column].text;
  }

  // All that a row says apart from its states.
  SketchArrow arrow_of(const TableRow& row) {
    SketchArrow arrow{.alternative = {.location = row[*columns_.to].location}};
    if (const std::string event = tidied(text_in(row, columns_.event)); !event.empty()) {
      const Label label = parse_label(event);
      const bool guarded = !label.guard.empty() && !label.event.empty();
      arrow.trigger = sketch_.trigger(guarded ? label.event : event, row[*columns_.event].location);
      if (guarded) arrow.add_guard(label.guard, row[*columns_.event].location);
      if (guarded) arrow.add_actions(label.action, row[*columns_.event].location);
    }
    if (std::string guard = tidied(text_in(row, columns_.guard)); !guard.empty()) {
      if (guard.starts_with('[') && guard.find(']') == guard.size() - 1)
        guard = tidied(guard.substr(1, guard.size() - 2));
      arrow.add_guard(guard, row[*columns_.guard].location);
    }
    if (columns_.action) arrow.add_actions(text_in(row, columns_.action), row[*columns_.action].location);
    for (const std::string& output : split_outside_brackets(text_in(row, columns_.output), {"\n"})) {
      arrow.alternative.outputs.push_back(output_of(output, row[*columns_.output].location));
    }
    std::vector<std::string> notes;
    for (const std::size_t column : columns_.others) {
      if (!is_blank(row[column].text)) notes.push_back(tidied(row[column].text));
    }
    arrow.alternative.note = joined(notes, "; ");
    return arrow;
  }

  void read_row(const TableRow& row, const Phrase& sources) {
    static const RE2 every(
        R"((?i)[(\[]?(?:\*|any|all)(?: (?:other )?stat(?:e|us)(?:e?s)?)?[)\]]?(?: (.*))?)");
    const Phrase& targets = row[*columns_.to];
    if (is_nowhere(sources.text) && (is_blank(sources.text) || !targets_.contains(name_key(sources.text)))) {
      for (const StateMention& target : mentions(targets.text)) {
        if (!is_blank(target.name) && target.name != "*")
          sketch_.add_start(sketch_.state(target.name, targets.location));
      }
      if (columns_.action)
        sketch_.add_first_actions(text_in(row, columns_.action), row[*columns_.action].location);
      return;
    }
    SketchArrow arrow = arrow_of(row);
    std::vector<PlaceId> places;
    if (std::string which; RE2::FullMatch(tidied(sources.text), every, &which) &&
                           (sources.text == "*" || !targets_.contains(name_key(sources.text)))) {
      arrow.add_guard(which, sources.location);
      places = {root_place};
    } else {
      for (const StateMention& source : mentions(sources.text)) {
        if (source.name.empty()) continue;
        places.push_back(
            add_headed_state({source.name + (source.is_start ? " (start)" : ""), sources.location}, sketch_));
      }
    }
    const bool forbidden = columns_.validity && !is_blank(row[*columns_.validity].text) &&
                           is_forbidding(row[*columns_.validity].text);
    for (const StateMention& target : mentions(targets.text)) {
      SketchArrow aimed = arrow;
      if (!aim(target, aimed) || forbidden) continue;
      for (const PlaceId place : places) {
        aimed.from = place;
        if (aimed.trigger || aimed.alternative.to || place != root_place) sketch_.add(aimed);
      }
    }
  }

  // False where the row says that there is no such transition.
  bool aim(const StateMention& target, SketchArrow& arrow) {
    static const RE2 finished(R"((?i)\[\*\]|\(?(none|terminal|final)( state)?\)?( \(.*\))?)");
    Alternative& alternative = arrow.alternative;
    const std::string key = name_key(target.name);
    const bool is_source = sketch_.find_state(key).has_value();
    if (!target.remark.empty()) alternative.note = tidied(target.remark + " " + alternative.note);
    if (const auto effect = parse_effect(key); effect && !is_source) {
      alternative.effect = *effect;
      return arrow.trigger && (key == "?" || arrow.trigger->kind != Trigger::Kind::timer);
    }
    if (is_blank(key) || key == "*")
      return arrow.trigger && (!arrow.actions.empty() || !alternative.outputs.empty());
    if (!is_source && is_staying(key)) return true;
    if (!is_source && !arrow.trigger && RE2::FullMatch(key, finished)) return false;
    if (!is_source && key.size() > 1 && !is_one_of(key, {"invalid", "refused"}) && is_forbidding(key))
      return false;
    alternative.to = sketch_.state(key == "[*]" ? "end" : target.name, alternative.location);
    return true;
  }

  const SourceTable& table_;
  ListColumns columns_;
  Diagnostics& diagnostics_;
  Sketch sketch_;
  std::unordered_set<std::string> names_, targets_;
};

}  // namespace

std::optional<Chart> read_list(const SourceTable& table, Diagnostics& diagnostics) {
  std::optional<ListColumns> columns = find_list_columns(table);
  if (!columns) return std::nullopt;
  return ListReader(table, std::move(*columns), diagnostics).read();
}

}  // namespace misstep
