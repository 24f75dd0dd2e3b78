#pragma once

#include <optional>
#include <string_view>

namespace misstep {

enum class FaultKind {
  accepted_invalid,
  refused_valid,
  wrong_state,
  wrong_output,
  wrong_value,
  refusal_changed_state,
  not_linearizable,
  half_done,
  timer_early,
  timer_late,
  error,
  unexpected_reply,
  no_reply,
  stuck,
  over_limit,
};

// "accepted-invalid"
std::string_view to_text(FaultKind kind);
std::optional<FaultKind> parse_fault_kind(std::string_view text);

}  // namespace misstep
