#pragma once

#include "misstep/execute/executor.hpp"
#include "misstep/report/result.hpp"

// The one place where what was sent and received becomes text to show, and so where secrets are masked.
namespace misstep {

ModelLine model_line_of(const Location& location);

StepEvidence evidence_of(const Executor& executor, const StepRecord& record, Instant began);
std::vector<ExchangeEvidence> preparation_of(const Executor& executor, const Trace& trace);

// The trace has a failure. The finding has its id, but no counts.
Finding finding_of(const Executor& executor, const Trace& trace);

// A gauge that is past its limit.
Finding finding_of(const Executor& executor, const GaugeLimit& limit, double value,
                   std::span<const Exchange> exchanges);

// What the system did at the last step: "accepted, state Closed".
std::string last_answer_of(const Executor& executor, const Trace& trace);

}  // namespace misstep
