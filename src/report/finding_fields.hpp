#pragma once

#include <filesystem>
#include <tuple>

#include "record.hpp"

// How a finding is stored. The keys are part of the file format.
namespace misstep {

void fields(MaybeConst<ExchangeEvidence> auto& exchange, auto& field) {
  field("role", exchange.role);
  field("call", exchange.call);
  field("judged", exchange.judged);
  field("request", exchange.request);
  field("reply", exchange.reply);
  field("told", exchange.told);
  field("sent", exchange.sent);
  field("received", exchange.received);
}

void fields(MaybeConst<StepEvidence> auto& step, auto& field) {
  field("step", step.text);
  field("kind", step.kind);
  field("events", step.events);
  field("from", step.from);
  field("to", step.to);
  field("began", step.began);
  field("ended", step.ended);
  field("exchanges", step.exchanges);
}

void fields(MaybeConst<ModelLine> auto& line, auto& field) {
  field("file", line.file);
  field("line", line.line);
  field("text", line.text);
}

// What both report.json and the finding's own file say.
void outline_fields(MaybeConst<Finding> auto& finding, auto& field) {
  field("kind", finding.kind);
  field("state", finding.state);
  field("event", finding.event);
  field("steps", finding.steps);
  field("expected", finding.expected);
  field("actual", finding.actual);
  field("model", finding.model_line);
  field("reproduced", std::tie(finding.reproduced, finding.tries));
  field("shrunk", finding.shrunk);
  field("original_length", finding.original_length);
}

// What only the finding's file says, since it can be large.
void evidence_fields(MaybeConst<Finding> auto& finding, auto& field) {
  field("reasons", finding.reasons);
  field("preparation", finding.preparation);
  field("evidence", finding.evidence);
}

// Adds what the file at `path` says to `finding`. Throws InputError.
void read_evidence(const std::filesystem::path& path, Finding& finding);

}  // namespace misstep
