#include <algorithm>

#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "conditions.hpp"
#include "misstep/core/text.hpp"
#include "words.hpp"

namespace misstep {
namespace {

struct DecisionRow {
  enum class Part { unknown, condition, action };

  Part part = Part::unknown;
  Phrase label;
  std::vector<Phrase> cells;  // one for each rule
};

bool is_cross(const Phrase& cell) {
  return is_one_of(name_key(cell.text), {"x", "×", "●", "○", "✓", "✔", "✅"});
}

bool is_marked(const Phrase& cell) {
  return is_cross(cell) || truth_of(cell.text) == true;
}

DecisionRow::Part part_named(const std::string& text) {
  static const RE2 conditions(R"((?i)(conditions?|inputs?|causes?)( stubs?)?:?)");
  static const RE2 actions(R"((?i)(actions?|outputs?|effects?|outcomes?|(expected )?results?)( stubs?)?:?)");
  if (RE2::FullMatch(text, conditions)) return DecisionRow::Part::condition;
  return RE2::FullMatch(text, actions) ? DecisionRow::Part::action : DecisionRow::Part::unknown;
}

// Rows are told apart by "C1:" and "A1:", by a section's title, or by where the rows of X begin.
std::vector<DecisionRow> decision_rows(const SourceTable& table, const std::vector<std::size_t>& rules) {
  static const RE2 numbered(R"((?i)(?:(c|condition)|a|action) ?\d+(?: ?[:.)-] ?| )(.+))");
  using enum DecisionRow::Part;
  std::vector<DecisionRow> rows;
  DecisionRow::Part section = unknown;
  for (const TableRow& cells : table.rows) {
    DecisionRow row{.label = cells[rules.front() - 1]};
    for (const std::size_t rule : rules) row.cells.push_back(cells[rule]);
    const auto all_cells = [&](auto&& test) { return std::ranges::all_of(row.cells, test); };
    const bool is_empty = all_cells([](const Phrase& cell) { return cell.text.empty(); });
    if (const auto named = part_named(cells[0].text); named != unknown) {
      section = named;
      if (is_empty) continue;
    }
    const bool only_marks =
        all_cells([](const Phrase& cell) { return is_blank(cell.text) || is_cross(cell); });
    if (section == unknown && only_marks && !rows.empty() && std::ranges::any_of(row.cells, is_marked))
      section = action;
    row.part = section == unknown ? condition : section;
    row.label.text = tidied(row.label.text);
    if (std::string letter, rest; RE2::FullMatch(row.label.text, numbered, &letter, &rest)) {
      row.part = letter.empty() ? action : condition;
      row.label.text = rest;
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

Alternative rule_of(const Phrase& heading, const std::vector<std::string>& tests,
                    const std::vector<const DecisionRow*>& actions, std::size_t rule) {
  Alternative alternative{.note = tidied(heading.text), .location = heading.location};
  alternative.otherwise = tests.empty() && is_one_of(name_key(heading.text), {"else", "otherwise"});
  if (!alternative.otherwise)
    alternative.guard = {tests.empty() ? "true" : joined(tests, " and "), heading.location};
  std::vector<std::string> done;
  for (const DecisionRow* action : actions) {
    const Phrase& cell = action->cells[rule];
    if (is_marked(cell)) {
      done.push_back(action->label.text);
    } else if (!is_blank(cell.text) && !truth_of(cell.text)) {
      done.push_back(actions.size() == 1 ? tidied(cell.text) : action->label.text + " " + tidied(cell.text));
    }
  }
  if (!done.empty()) alternative.outputs.push_back(output_of(joined(done, " + "), heading.location));
  return alternative;
}

bool is_rule_heading(const Phrase& heading) {
  static const RE2 form(R"((?i)(?:rule|r|case|tc|test(?: case)?) ?#?\d+|else|otherwise)");
  return RE2::FullMatch(heading.text, form);
}

// Before the rules there may be a column that says "Conditions" or "Actions", and then the labels.
std::vector<std::size_t> rule_columns(const SourceTable& table) {
  const bool has_sections = table.header.size() > 2 && !is_rule_heading(table.header[1]) &&
                            !parse_integer(table.header[1].text) && !table.rows[0][1].text.empty() &&
                            part_named(table.rows[0][0].text) != DecisionRow::Part::unknown;
  std::vector<std::size_t> rules;
  for (std::size_t column = has_sections ? 2 : 1; column < table.header.size(); ++column) {
    if (!is_notes_heading(table.header[column].text)) rules.push_back(column);
  }
  return rules;
}

bool opens_with_a_condition(const SourceTable& table, const std::vector<std::size_t>& rules) {
  const TableRow& first = table.rows[0];
  const auto answers = [&](bool truth) {
    return std::ranges::any_of(rules, [&](std::size_t rule) {
      return first[rule].text.size() == 1 && truth_of(first[rule].text) == truth;
    });
  };
  return part_named(first[0].text) == DecisionRow::Part::condition ||
         name_key(table.header[0].text).starts_with("condition") ||
         name_key(first[0].text).starts_with("c1:") || (answers(true) && answers(false));
}

Chart decision_chart(const SourceTable& table, const std::vector<std::size_t>& rules,
                     const std::vector<DecisionRow>& rows, Diagnostics& diagnostics) {
  Conditions conditions;
  std::vector<const DecisionRow*> actions;
  std::vector<std::vector<std::string>> tests(rules.size());
  for (const DecisionRow& row : rows) {
    if (row.part == DecisionRow::Part::action) {
      actions.push_back(&row);
      continue;
    }
    const std::vector<std::string> asked = conditions.read(row.label, row.cells);
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
      if (!asked[rule].empty()) tests[rule].push_back(asked[rule]);
    }
  }
  Sketch sketch(table.location());
  const PlaceId place = sketch.state("open", table.location());
  ChartCell cell{sketch.trigger("decide", table.location()), {}, table.location()};
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    cell.alternatives.push_back(rule_of(table.header[rules[rule]], tests[rule], actions, rule));
  }
  for (std::size_t column = 1; column < table.header.size(); ++column) {
    if (!is_notes_heading(table.header[column].text)) continue;
    for (const TableRow& row : table.rows) {
      if (!is_blank(row[column].text)) sketch.chart.places[place].notes.push_back(tidied(row[column].text));
    }
  }
  sketch.chart.events.front().arguments = conditions.arguments();
  sketch.chart.places[place].cells.push_back(std::move(cell));
  return std::move(sketch).finish(diagnostics);
}

}  // namespace

std::optional<Chart> read_decision_table(const SourceTable& table, Diagnostics& diagnostics) {
  const std::vector<std::size_t> rules = rule_columns(table);
  if (rules.empty() || name_key(table.header[0].text).starts_with("stat")) return std::nullopt;
  const bool titled =
      std::ranges::all_of(rules, [&](std::size_t rule) { return is_rule_heading(table.header[rule]); });
  if (!titled && !opens_with_a_condition(table, rules)) return std::nullopt;
  const std::vector<DecisionRow> rows = decision_rows(table, rules);
  const auto has = [&](DecisionRow::Part part) {
    return std::ranges::count(rows, part, &DecisionRow::part) > 0;
  };
  if (has(DecisionRow::Part::condition) && has(DecisionRow::Part::action)) {
    return decision_chart(table, rules, rows, diagnostics);
  }
  if (!titled) return std::nullopt;
  throw InputError(table.location(),
                   "this looks like a decision table, but its conditions and actions cannot be told apart",
                   "start the labels with 'C1:' and 'A1:', or put a row 'Actions' between them");
}

}  // namespace misstep
