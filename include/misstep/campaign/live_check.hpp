#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/execute/executor.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// One event, sent once on a fresh entity, in the nearest state where it is valid.
struct EventCheck {
  std::string event;
  std::vector<std::string> way;  // the steps that led there
  std::vector<ExchangeEvidence> preparation;
  std::optional<StepEvidence> step;  // the last that was sent
  std::string reading;               // "accepted, state paid"
  std::optional<Finding> failure;
  std::string trouble;  // why it could not be judged
  bool cleaned_up = true;
};

// Throws InputError where a reply shows a mistake in the config.
Task<EventCheck> check_event(Executor& executor, EventId event, Stop& stop);

}  // namespace misstep
