#include "report_json.hpp"

#include <algorithm>

#include "config_path.hpp"
#include "finding_fields.hpp"
#include "packing.hpp"
#include "table_view.hpp"

namespace misstep {

// A field that is worked out from others: written for other programs, and not read back.
struct Derived {
  Value value;
};

template <>
struct Codec<Derived> {
  static Value encode(const Derived& derived) { return derived.value; }
  static void decode(const Value& /*value*/, Derived& /*derived*/) {}
};

void fields(MaybeConst<Finding> auto& finding, auto& field) {
  field("id", finding.id);
  field("file", Derived{finding_file_name(finding)});
  outline_fields(finding, field);
  field("seen", finding.seen);
  field("first_seen", finding.first_seen);
  field("last_seen", finding.last_seen);
  field("known", finding.known);
  field("script", finding.script_name);
}

void fields(MaybeConst<Table> auto& table, auto& field) {
  field("states", table.states);
  field("events", table.events);
  field("starts", table.starts);
  field("marks", table.marks);
  field("arrows", table.arrows);
}

void fields(MaybeConst<CoverageSet> auto& set, auto& field) {
  field("name", set.name);
  field("covered", set.covered);
}

void fields(MaybeConst<Question> auto& question, auto& field) {
  field("state", question.state);
  field("event", question.event);
  field("note", question.note);
  field("model", question.model_line);
  field("answers", question.answers);
}

void fields(MaybeConst<Outage> auto& outage, auto& field) {
  field("began", outage.began);
  field("at", outage.at);
  field("length", outage.length);
  field("cause", outage.cause);
}

void fields(MaybeConst<Latency> auto& latency, auto& field) {
  field("event", latency.event);
  field("buckets", latency.buckets);
}

void fields(MaybeConst<Sample> auto& sample, auto& field) {
  field("at", sample.at);
  field("requests", sample.requests);
  field("covered", sample.covered);
  field("latency_us", sample.latency);
  field("gauges", sample.gauges);
}

namespace {

Derived coverage_counts(const Result& result) {
  Value::Object counts;
  for (const CoverageSet& set : result.coverage) {
    counts.emplace_back(set.name, Value::List{covered_count(set), set.covered.size()});
  }
  return {std::move(counts)};
}

void result_fields(MaybeConst<Result> auto& result, auto& field) {
  field("seed", result.seed);
  field("requests", result.requests);
  field("sequences", result.sequences);
  field("inconclusive", result.inconclusive);
  field("outages", result.outages);
  field("coverage", coverage_counts(result));
  field("findings", result.findings);
  field("questions", result.questions);
  field("notes", result.notes);
  field("trouble", result.trouble);
  field("steps", result.steps);
  field("lost_replies", result.lost_replies);
  field("leftovers", result.leftovers);
  field("model", result.model_name);
  field("target", result.target);
  field("target_given", result.target_given);
  field("merged_seeds", result.merged_seeds);
  field("began", result.began);
  field("elapsed", result.elapsed);
  field("finished", result.finished);
  field("table", result.table);
  field("coverage_sets", result.coverage);
  field("latency", result.latency);
  field("samples", result.samples);
}

// Reports index the table without further checks, and use ids as file names.
void expect_consistent(const Result& result) {
  constexpr std::string_view slug_letters = "abcdefghijklmnopqrstuvwxyz0123456789-";
  const Table& table = result.table;
  const auto is_state = [&](std::uint32_t index) { return index < table.states.size(); };
  const auto is_arrow = [&](const Arrow& arrow) { return is_state(arrow.from) && is_state(arrow.to); };
  const auto is_row = [&](const std::string& row) {
    return row.size() == table.events.size() && std::ranges::all_of(row, is_cell_mark);
  };
  if (table.marks.size() != table.states.size() || !std::ranges::all_of(table.marks, is_row) ||
      !std::ranges::all_of(table.starts, is_state) || !std::ranges::all_of(table.arrows, is_arrow)) {
    throw Malformed{"marks and arrows that fit its states and events", "table"};
  }
  for (const Finding& finding : result.findings) {
    if (finding.id.empty() || finding.id.find_first_not_of(slug_letters) != std::string::npos)
      throw Malformed{"a slug", "findings.id"};
    if (finding.script_name.find('/') != std::string::npos)
      throw Malformed{"a file's name", "findings.script"};
  }
}

}  // namespace

std::string report_json(const Result& result, const std::string& path) {
  FieldWriter writer;
  writer("version", format_version);
  result_fields(result, writer);
  writer("config", config_named_from(path, result.config));
  return to_json(std::move(writer.members)) + "\n";
}

Result parse_report_json(const Source& file) {
  const Value stored = parse_json(file->text).value_or(Value());
  if (stored["version"].is_null() ||
      (stored["version"] == Value(format_version) && stored["findings"].is_null())) {
    throw InputError(Location{file}, "this is not the report.json of a misstep run");
  }
  expect_known_version(stored["version"], Location{file});
  Result result;
  try {
    const FieldReader reader{stored};
    result_fields(result, reader);
    reader("config", result.config);
    expect_consistent(result);
  } catch (const Malformed& malformed) {
    throw malformed.in(file);
  }
  result.config = config_meant_by(file->path, result.config);
  return result;
}

}  // namespace misstep
