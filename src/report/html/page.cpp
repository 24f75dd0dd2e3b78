#include "page.hpp"

#include <algorithm>
#include <functional>

#include "../wording.hpp"
#include "diagrams.hpp"
#include "render.hpp"
#include "views.hpp"

namespace misstep {
namespace {

const char* verdict_look(const Result& result) {
  const Conclusion conclusion = conclusion_of(result);
  if (conclusion == Conclusion::findings) return "bad";
  return conclusion == Conclusion::nothing_found ? "good" : "doubtful";
}

Value coverage_view(const Result& result) {
  Value::List tiles;
  for (const CoverageSet& set : result.coverage) {
    if (set.covered.empty()) continue;
    const std::size_t covered = covered_count(set);
    tiles.emplace_back(Value::Object{{"label", coverage_label(set)},
                                     {"covered", grouped(covered)},
                                     {"all", grouped(set.covered.size())},
                                     {"share", percentage(covered, set.covered.size())}});
  }
  return tiles;
}

Value questions_view(const std::vector<Question>& questions) {
  const auto answer_view = [](const auto& answer) {
    return Value::Object{{"answer", answer.first}, {"times", how_often(answer.second)}};
  };
  return list_of(questions, [&](const Question& question) {
    return Value::Object{{"number", &question - questions.data()},
                         {"state", question.state},
                         {"event", question.event},
                         {"note", question.note},
                         {"place", place_of(question.model_line)},
                         {"answers", list_of(question.answers, answer_view)}};
  });
}

Value outage_view(const Outage& outage) {
  return Value::Object{{"began", outage.began},
                       {"at", roughly(outage.at)},
                       {"length", roughly(outage.length)},
                       {"cause", outage.cause}};
}

Value mention_view(const Finding& finding) {
  return Value::Object{{"id", finding.id},
                       {"kind", to_text(finding.kind)},
                       {"known", finding.known},
                       {"headline", headline(finding)},
                       {"file", finding_file_name(finding)}};
}

}  // namespace

std::string report_html(const Result& result) {
  constexpr std::size_t most_at_top = 6, most_in_full = 100;
  const std::span all(result.findings);
  const std::span in_full = all.first(std::min(all.size(), most_in_full));
  const Diagrams diagrams = diagrams_of(result.table, in_full);
  const auto full_view = [&](const Finding& finding) {
    return finding_view(result, finding, diagrams.paths[&finding - all.data()]);
  };
  return render_page(
      Value::Object{{"model", result.model_name},
                    {"target", result.target},
                    {"began", result.began},
                    {"verdict", verdict(result)},
                    {"verdict_look", verdict_look(result)},
                    {"effort", effort(result)},
                    {"caveats", list_of(caveats(result), std::identity())},
                    {"coverage", coverage_view(result)},
                    {"top_findings", list_of(all.first(std::min(all.size(), most_at_top)), mention_view)},
                    {"many_findings", all.size() > most_at_top ? grouped(all.size()) : ""},
                    {"findings", section_of(list_of(in_full, full_view))},
                    {"further_findings", list_of(all.subspan(in_full.size()), mention_view)},
                    {"heat_map", heat_map_view(result)},
                    {"whole_diagram", diagrams.whole},
                    {"no_diagram", diagrams.why_none},
                    {"charts", charts_view(result)},
                    {"latency", section_of(latency_view(result.latency))},
                    {"outages", section_of(list_of(result.outages, outage_view))},
                    {"questions", section_of(questions_view(result.questions))}});
}

}  // namespace misstep
