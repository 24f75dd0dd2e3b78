#include "misstep/formats/load.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>
#include <re2/re2.h>

#include "locator.hpp"
#include "misstep/core/text.hpp"
#include "sketch/prose.hpp"
#include "table/table.hpp"
#include "yaml/reader.hpp"

namespace misstep {
namespace {

bool is_markdown(std::string_view extension) {
  return is_one_of(extension, {".md", ".markdown", ".mdx"});
}

// Nothing for YAML.
std::optional<std::vector<Exhibit>> exhibits_of(const Source& source, const std::string& extension) {
  if (is_markdown(extension)) return parse_markdown(source);
  std::vector<Exhibit> exhibits;
  if (is_one_of(extension, {".csv", ".tsv", ".tab"})) {
    exhibits.emplace_back(parse_csv(source, extension == ".csv" ? ',' : '\t'));
    return exhibits;
  }
  const bool is_mermaid = is_one_of(extension, {".mmd", ".mermaid"});
  if (!is_mermaid && !is_one_of(extension, {".puml", ".plantuml", ".pu", ".iuml", ".uml", ".wsd"}))
    return std::nullopt;
  const Dialect dialect = is_mermaid ? Dialect::mermaid : Dialect::plantuml;
  for (std::vector<Phrase>& lines : state_diagrams(lines_of(source), dialect, false)) {
    exhibits.emplace_back(DiagramText{dialect, std::move(lines)});
  }
  return exhibits;
}

// A table or diagram that is meant as a model, with what is wrong with it.
struct Reading {
  std::optional<Chart> chart;
  Diagnostics diagnostics;
};

std::optional<Reading> read_exhibit(Exhibit exhibit, bool stands_alone) {
  Reading reading;
  try {
    if (const auto* text = std::get_if<DiagramText>(&exhibit)) {
      reading.chart =
          chart_of(parse_diagram(text->lines, text->dialect, reading.diagnostics), reading.diagnostics);
    } else {
      reading.chart = read_table(std::get<0>(std::move(exhibit)), stands_alone, reading.diagnostics);
      if (!reading.chart) return std::nullopt;
    }
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) reading.diagnostics.add(diagnostic);
  }
  if (reading.diagnostics.has_errors()) reading.chart.reset();
  return reading;
}

InputError no_model_in(const Source& source, const std::vector<Exhibit>& exhibits, bool has_tables) {
  if (!has_tables) {
    return {{source, 1},
            "there is no state diagram in this file",
            "Mermaid's starts with 'stateDiagram-v2'; PlantUML's has '[*]' or 'state' after '@startuml'"};
  }
  return {
      {source, 1},
      exhibits.empty() ? "there is no table or state diagram in this file"
                       : "no table here has the shape of a model: no cell names a state of the first column, "
                         "and no columns are headed 'from' and 'to'",
      "a grid has states down, events across and next states in its cells; a matrix has states both ways; "
      "a list has the columns from, event and to; a decision table has 'Rule 1', 'Rule 2' across"};
}

Chart choose(std::vector<Reading> readings, const Source& source, std::size_t number,
             Diagnostics& diagnostics) {
  if (number > readings.size()) {
    throw InputError(
        {source}, fmt::format("there is no model #{} in this file, which has {}", number, readings.size()));
  }
  auto chosen = number > 0 ? readings.begin() + static_cast<long>(number - 1)
                           : std::ranges::find_if(
                                 readings, [](const Reading& reading) { return reading.chart.has_value(); });
  if (chosen == readings.end()) chosen = readings.begin();
  chosen->diagnostics.throw_if_errors();
  if (number == 0 && readings.size() > 1) {
    const auto position = chosen - readings.begin() + 1;
    diagnostics.add(
        {position == 1 ? Severity::note : Severity::warning, chosen->chart->location,
         fmt::format("this file has {} tables or diagrams of states, and #{} is used{}", readings.size(),
                     position, position == 1 ? "" : ", since those before it have mistakes"),
         fmt::format("pick another with {}#{}", source->path, position == 1 ? 2 : 1)});
  }
  for (const Diagnostic& diagnostic : chosen->diagnostics.all()) diagnostics.add(diagnostic);
  return std::move(*chosen->chart);
}

Chart read_unnamed_chart(const Source& source, std::size_t number, Diagnostics& diagnostics) {
  const std::string extension = lowered(std::filesystem::path(source->path).extension().string());
  if (is_one_of(extension, {".xlsx", ".xls", ".ods"})) {
    throw InputError({source}, "a workbook cannot be read", "save the sheet as CSV");
  }
  if (trimmed(source->text).empty()) throw InputError({source}, "the file is empty");
  std::optional<std::vector<Exhibit>> exhibits = exhibits_of(source, extension);
  if (!exhibits) {
    if (number > 1)
      throw InputError({source}, "a YAML file holds only one model", fmt::format("drop the '#{}'", number));
    return read_yaml_chart(parse_yaml(source), diagnostics);
  }
  std::vector<Reading> readings;
  for (Exhibit& exhibit : *exhibits) {
    if (auto reading = read_exhibit(std::move(exhibit), exhibits->size() == 1))
      readings.push_back(std::move(*reading));
  }
  if (readings.empty()) throw no_model_in(source, *exhibits, !exhibits->empty() || is_markdown(extension));
  return choose(std::move(readings), source, number, diagnostics);
}

}  // namespace

Chart read_chart(const Source& source, std::size_t number, Diagnostics& diagnostics) {
  Chart chart = read_unnamed_chart(source, number, diagnostics);
  if (chart.name.empty()) chart.name = std::filesystem::path(source->path).stem();
  return chart;
}

Model load_model(const std::string& path, Diagnostics& diagnostics) {
  static const RE2 numbered(R"((.+)#([1-9]\d{0,8}))");
  std::string file = path;
  std::size_t number = 0;
  if (std::error_code unreadable; !std::filesystem::exists(path, unreadable))
    RE2::FullMatch(path, numbered, &file, &number);
  return compile(read_chart(read_source(file), number, diagnostics), diagnostics);
}

Model read_model(const YamlNode& node, Diagnostics& diagnostics) {
  Chart chart = read_yaml_chart(node, diagnostics);
  if (chart.name.empty()) chart.name = "model";
  return compile(std::move(chart), diagnostics);
}

}  // namespace misstep
