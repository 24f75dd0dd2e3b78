#include "evidence.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

std::string safe_text(const Secrets& secrets, const std::string& text) {
  return printable(shortened(secrets.mask(text), 600));
}

std::string state_names(const Model& model, std::span<const StateId> states) {
  std::vector<std::string> names;
  for (const StateId state : states | std::views::take(4)) names.push_back(model.states[state].name);
  return joined(names, " or ");
}

ExchangeEvidence evidence_of(const Executor& executor, const Exchange& exchange, Instant began,
                             const Step* step = nullptr) {
  const bool is_call = exchange.role == Role::event && step != nullptr;
  return {is_call ? describe(*executor.config().model, step->calls[exchange.call])
                  : std::string(to_text(exchange.role)),
          is_call,
          executor.secrets().show(exchange.request),
          executor.secrets().show(exchange.reply),
          std::string(exchange.reply.fate == Fate::broken_off ? "broken off" : to_text(exchange.told)),
          exchange.reply.sent - began,
          exchange.reply.received - began,
          is_call && step->calls.size() > 1 ? std::optional(exchange.call + 1) : std::nullopt};
}

// A credential may be echoed before the exchange that names it as one.
void learn_secrets_of(const Executor& executor, const Trace& trace) {
  const auto study = [&](const Exchange& each) { executor.secrets().study(each.request, each.reply); };
  std::ranges::for_each(trace.preparation, study);
  for (const StepRecord& record : trace.records) std::ranges::for_each(record.exchanges, study);
}

void name_and_date(Finding& finding) {
  finding.id = slug(fmt::format("{} {} {}", shortened(finding.state, 60), shortened(finding.event, 60),
                                to_text(finding.kind)));
  finding.first_seen = finding.last_seen = timestamp_now();
}

}  // namespace

StepEvidence evidence_of(const Executor& executor, const StepRecord& record, Instant began) {
  static constexpr std::array<const char*, 4> kinds{"call", "wait", "interrupt", "race"};
  const Model& model = *executor.config().model;
  StepEvidence evidence{kinds.at(index_of(record.step.kind)),
                        describe(model, record.step),
                        {},
                        state_names(model, record.from),
                        state_names(model, record.to),
                        record.began - began,
                        record.ended - began,
                        {}};
  for (const Call& call : record.step.calls) evidence.events.push_back(model.events[call.event].name);
  for (const Exchange& exchange : record.exchanges)
    evidence.exchanges.push_back(evidence_of(executor, exchange, began, &record.step));
  return evidence;
}

std::vector<ExchangeEvidence> preparation_of(const Executor& executor, const Trace& trace) {
  learn_secrets_of(executor, trace);
  std::vector<ExchangeEvidence> evidence;
  evidence.reserve(trace.preparation.size());
  for (const Exchange& exchange : trace.preparation)
    evidence.push_back(evidence_of(executor, exchange, trace.began));
  return evidence;
}

ModelLine model_line_of(const Location& location) {
  if (!location.file) return {};
  const std::string whole = std::filesystem::absolute(location.file->path).lexically_normal();
  const std::string near = std::filesystem::proximate(whole);
  return {near.size() < whole.size() ? near : whole, location.line,
          printable(shortened(trimmed(location.line_text()), 300))};
}

Finding finding_of(const Executor& executor, const Trace& trace) {
  const Model& model = *executor.config().model;
  const Failure& failure = *trace.failure;
  const Steps steps = trace.steps();
  std::vector<ExchangeEvidence> preparation = preparation_of(executor, trace);  // first, to learn its secrets
  Finding finding{.kind = failure.signature.kind,
                  .state = model.states[failure.signature.state].name,
                  .event = trigger_name(model, failure.signature),
                  .steps = steps_value(model, steps),
                  .expected = safe_text(executor.secrets(), failure.expected),
                  .actual = safe_text(executor.secrets(), failure.actual),
                  .model_line = model_line_of(failure.location),
                  .original_length = steps.size()};
  for (const std::string& reason : failure.reasons)
    finding.reasons.push_back(safe_text(executor.secrets(), reason));
  finding.preparation = std::move(preparation);
  for (const StepRecord& record : trace.records)
    finding.evidence.push_back(evidence_of(executor, record, trace.began));
  finding.evidence.back().to.clear();
  name_and_date(finding);
  return finding;
}

Finding finding_of(const Executor& executor, const GaugeLimit& limit, double value,
                   std::span<const Exchange> exchanges) {
  Finding finding{.kind = FaultKind::over_limit,
                  .event = limit.gauge,
                  .steps = Value::List(),
                  .expected = fmt::format("{} at most {}", limit.gauge, limit.most),
                  .actual = fmt::format("{}", value),
                  .model_line = model_line_of(limit.location),
                  .shrunk = true,
                  .reproduced = 1,
                  .tries = 1};
  finding.model_line.text = executor.secrets().mask(finding.model_line.text);  // a line of the config
  for (const Exchange& exchange : exchanges)
    finding.preparation.push_back(evidence_of(executor, exchange, exchanges.front().reply.sent));
  name_and_date(finding);
  return finding;
}

std::string last_answer_of(const Executor& executor, const Trace& trace) {
  learn_secrets_of(executor, trace);
  const StepRecord& last = trace.records.back();
  const Reading& reading = trace.last_reading;
  const auto call = std::ranges::find(last.exchanges | std::views::reverse, Role::event, &Exchange::role);
  std::string answer(call.base() != last.exchanges.begin() ? to_text(call->told) : "no reply");
  if (reading.output && !reading.output->is_null()) answer += ", output " + to_text(*reading.output);
  if (reading.state) answer += ", state " + to_text(*reading.state);
  return safe_text(executor.secrets(), answer);
}

}  // namespace misstep
