#include <algorithm>
#include <functional>

#include "../step_rows.hpp"
#include "../timeline.hpp"
#include "../wording.hpp"
#include "misstep/core/text.hpp"
#include "misstep/core/yaml.hpp"
#include "views.hpp"

namespace misstep {
namespace {

Value exchange_view(const ExchangeEvidence& exchange) {
  return Value::Object{{"role", role_of(exchange)},
                       {"told", exchange.told},
                       {"took", roughly(std::max(exchange.received - exchange.sent, Duration::zero()))},
                       {"request", exchange.request},
                       {"reply", exchange.reply}};
}

// A loop shows its last exchanges; the finding's file has the others.
Value step_row_view(const StepRow& row) {
  constexpr std::size_t most_exchanges = 8;
  std::vector<const ExchangeEvidence*> all;
  for (const StepEvidence& step : row.steps) {
    for (const ExchangeEvidence& exchange : step.exchanges) all.push_back(&exchange);
  }
  const auto shown = std::span(all).last(std::min(all.size(), most_exchanges));
  return Value::Object{
      {"numbers", row.numbers},
      {"text", row.text},
      {"move", row.move},
      {"fails", row.fails},
      {"earlier", all.size() > shown.size() ? counted(all.size() - shown.size(), "earlier request") : ""},
      {"exchanges", list_of(shown, [](const auto* exchange) { return exchange_view(*exchange); })}};
}

Value timeline_view(const Finding& finding) {
  constexpr std::size_t most_lanes = 24;
  const Timeline timeline = timeline_of(finding, most_lanes);
  const auto lane_view = [&](const Timeline::Lane& lane) {
    return Value::Object{{"label", lane.label},
                         {"look", lane.waiting  ? "waiting"
                                  : lane.judged ? "judged"
                                                : "around"},
                         {"left", 100 * timeline.position(lane.from)},
                         {"width", 100 * timeline.position(lane.to - lane.from)},
                         {"times", lane.times()},
                         {"outcome", lane.outcome}};
  };
  return section_of(list_of(timeline.lanes, lane_view));
}

}  // namespace

Value finding_view(const Result& result, const Finding& finding, const Value& diagram) {
  constexpr std::size_t most_rows = 60;
  return Value::Object{
      {"id", finding.id},
      {"kind", to_text(finding.kind)},
      {"known", finding.known},
      {"headline", headline(finding)},
      {"length", counted(finding.evidence.size(), "step")},
      {"record", track_record(finding)},
      {"first_seen", finding.first_seen},
      {"last_seen", finding.last_seen},
      {"expected", finding.expected},
      {"actual", finding.actual},
      {"reasons", section_of(list_of(finding.reasons, std::identity()))},
      {"model_place", place_of(finding.model_line)},
      {"model_text", trimmed(finding.model_line.text)},
      {"preparation", finding.preparation.empty()
                          ? Value()
                          : Value::Object{{"exchanges", list_of(finding.preparation, exchange_view)}}},
      {"rows", list_of(step_rows(finding, most_rows), step_row_view)},
      {"bare_steps", finding.evidence.empty() ? to_yaml_line(finding.steps) : ""},
      {"timeline", timeline_view(finding)},
      {"diagram", diagram},
      {"replay", replay_command(finding_file_name(finding), replay_target(result))},
      {"file", finding_file_name(finding)},
      {"script", percent_encoded(finding.script_name)}};
}

}  // namespace misstep
