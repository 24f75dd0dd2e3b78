#include <algorithm>
#include <set>
#include <unordered_set>

#include <fmt/core.h>

#include "../sketch/prose.hpp"
#include "misstep/core/text.hpp"
#include "table.hpp"
#include "words.hpp"

namespace misstep {
namespace {

// How well the cells fit the idea that the first column holds the states.
struct GridFit {
  std::size_t naming = 0;
  std::size_t other = 0;
};

GridFit fit_as_grid(const SourceTable& table, bool states_across) {
  constexpr std::size_t sample_rows = 200;
  std::unordered_set<std::string> states;
  if (states_across) {
    for (const Phrase& heading : table.header | std::views::drop(1)) states.insert(state_key(heading.text));
  } else {
    for (const TableRow& row : table.rows) states.insert(state_key(row[0].text));
  }
  GridFit fit;
  for (const TableRow& row : table.rows | std::views::take(sample_rows)) {
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::string& text = row[column].text;
      if (is_blank(text) || is_notes_heading(table.header[column].text)) continue;
      if (states.contains(state_key(text)) ||
          states.contains(state_key(text.substr(0, text.find_first_of("/(\n"))))) {
        ++fit.naming;
      } else if (!is_forbidding(text) && !is_staying(text) && text != "?" && text != "skip") {
        ++fit.other;
      }
    }
  }
  return fit;
}

class GridReader {
 public:
  GridReader(const SourceTable& table, Diagnostics& diagnostics)
      : table_(table), diagnostics_(diagnostics), sketch_(table.location()) {}

  Chart read() && {
    expect_headings(table_);
    std::set<PlaceId> seen;
    for (const TableRow& row : table_.rows) {
      if (name_key(row[0].text).empty()) throw InputError(row[0].location, "this row names no state");
      if (!seen.insert(add_headed_state(row[0], sketch_)).second) {
        diagnostics_.error(
            row[0].location, fmt::format("there are two rows for '{}'", row[0].text),
            "merge them; for a list of transitions, head the columns 'from', 'event' and 'to'");
      }
    }
    for (const Phrase& heading : table_.header | std::views::drop(1)) add_column(heading);
    for (const TableRow& row : table_.rows) read_row(row);
    return std::move(sketch_).finish(diagnostics_);
  }

 private:
  struct Column {
    std::optional<Trigger> trigger;  // none for notes
    std::string guard;
  };

  void add_column(const Phrase& heading) {
    Column& column = columns_.emplace_back();
    if (is_notes_heading(heading.text)) return;
    const Label label = parse_label(heading.text);
    const bool guarded = !label.guard.empty() && !label.event.empty();
    column = {sketch_.trigger(guarded ? label.event : tidied(heading.text), heading.location),
              guarded ? label.guard : ""};
  }

  void read_row(const TableRow& row) {
    const PlaceId from = add_headed_state(row[0], sketch_);
    std::vector<std::string> notes;
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (!columns_[column - 1].trigger && !is_blank(row[column].text))
        notes.push_back(tidied(row[column].text));
    }
    for (std::size_t index = 1; index < row.size(); ++index) {
      const Column& column = columns_[index - 1];
      const auto& [text, location] = row[index];
      if (!column.trigger || is_blank(text)) continue;
      for (const std::string& part : alternatives_in(text)) {
        SketchArrow arrow{from, column.trigger, {.location = location}};
        arrow.add_guard(column.guard, table_.header[index].location);
        if (!read_alternative(part, arrow)) continue;
        if (arrow.alternative.effect == Effect::unclear && arrow.alternative.note.empty()) {
          arrow.alternative.note = joined(notes, "; ");
        }
        sketch_.add(std::move(arrow));
      }
    }
    sketch_.chart.places[from].notes = std::move(notes);
  }

  bool is_known(std::string_view text) const {
    return sketch_.find_state(state_mention(text, sketch_).name).has_value();
  }

  // Lines that each stand for an alternative, or "a or b".
  std::vector<std::string> alternatives_in(const std::string& text) const {
    if (sketch_.find_state(text)) return {text};
    const auto stands_alone = [&](const std::string& line) {
      return line.starts_with('[') || is_known(split_output(line).first) ||
             parse_effect(split_output(line).first).has_value();
    };
    if (text.find('\n') != std::string::npos) {
      std::vector<std::string> lines = split_outside_brackets(text, {"\n"});
      if (std::ranges::all_of(lines, stands_alone)) return lines;
    }
    if (text.find('/') == std::string::npos) {
      std::vector<std::string> names = split_outside_brackets(text, {" or ", ",", "|"});
      if (!names.empty() &&
          std::ranges::all_of(names, [&](const std::string& name) { return is_known(name); }))
        return names;
    }
    return {tidied(text)};
  }

  // At the first slash that leaves a known state before it; else at the first " / ", or else "/".
  std::pair<std::string, std::string> split_output(const std::string& text) const {
    constexpr int most_tries = 8;
    if (sketch_.find_state(text) || name_key(text) == "n/a") return {text, ""};
    std::size_t slash = text.find('/');
    for (int tries = 0; slash != text.npos && !is_known(text.substr(0, slash)); ++tries) {
      slash = tries < most_tries ? text.find('/', slash + 1) : text.npos;
    }
    if (slash == text.npos) slash = text.find(" / ") != text.npos ? text.find(" / ") + 1 : text.find('/');
    if (slash == text.npos) return {text, ""};
    return {tidied(text.substr(0, slash)), tidied(text.substr(slash + 1))};
  }

  // False for an invalid cell with nothing more to say.
  bool read_alternative(std::string text, SketchArrow& arrow) {
    Alternative& alternative = arrow.alternative;
    if (const auto known = sketch_.find_state(text)) {
      alternative.to = known;
      return true;
    }
    if (const std::size_t close = text.rfind("] "); text.starts_with('[') && close != text.npos) {
      arrow.add_guard(tidied(text.substr(1, close - 1)), alternative.location);
      text.erase(0, close + 2);
    }
    const auto [next, output] = split_output(text);
    if (!is_blank(output)) alternative.outputs.push_back(output_of(output, alternative.location));
    if (is_known(next) || !read_keyword(text, next, alternative)) read_target(next, alternative);
    if (alternative.effect == Effect::refuse && arrow.trigger->kind == Trigger::Kind::timer) return false;
    return alternative.effect != Effect::refuse || !alternative.outputs.empty() || next == "refuse";
  }

  static bool read_keyword(const std::string& text, const std::string& next, Alternative& alternative) {
    if (next.starts_with('?')) {
      alternative = {
          .effect = Effect::unclear, .note = tidied(text.substr(1)), .location = alternative.location};
    } else if (name_key(next) == "skip") {
      alternative = {.effect = Effect::skip, .location = alternative.location};
    } else if (is_forbidding(next)) {
      alternative.effect = Effect::refuse;
    }
    return alternative.effect != Effect::accept || next.empty() || is_staying(next);
  }

  void read_target(const std::string& next, Alternative& alternative) {
    const StateMention mention = state_mention(next, sketch_);
    if (mention.name != "*")
      alternative.to = add_target_state(mention.name, alternative.location, sketch_, diagnostics_);
    alternative.note = mention.remark;
  }

  const SourceTable& table_;
  Diagnostics& diagnostics_;
  Sketch sketch_;
  std::vector<Column> columns_;
};

}  // namespace

std::optional<Chart> read_grid(const SourceTable& table, bool stands_alone, Diagnostics& diagnostics) {
  const GridFit down = fit_as_grid(table, false);
  const GridFit across = fit_as_grid(table, true);
  const std::vector<std::string> corner = heading_words(table.header[0].text);
  const auto says = [&](std::string_view word) {
    return std::ranges::any_of(corner, [&](const std::string& its) { return its.starts_with(word); });
  };
  const bool says_states = says("state") || says("status");
  const bool states_across = across.naming > down.naming && !(says_states && corner[0].starts_with("stat"));
  const GridFit& fit = states_across ? across : down;
  const bool convincing = fit.naming > 0 && (fit.naming >= fit.other || (says_states && says("event")));
  const bool bare = says_states && fit.other == 0;
  if (!convincing && !(stands_alone ? fit.naming > 0 || says_states : bare && says("event")))
    return std::nullopt;
  if (!states_across) return GridReader(table, diagnostics).read();
  diagnostics.note(table.location(),
                   "the cells name the column headings, so states are read across and events down");
  return GridReader(transposed(table), diagnostics).read();
}

}  // namespace misstep
