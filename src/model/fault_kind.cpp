#include "misstep/model/fault_kind.hpp"

#include <algorithm>
#include <array>

namespace misstep {
namespace {

constexpr std::array<std::string_view, 15> fault_kind_names{
    "accepted-invalid", "refused-valid", "wrong-state",
    "wrong-output",     "wrong-value",   "refusal-changed-state",
    "not-linearizable", "half-done",     "timer-early",
    "timer-late",       "error",         "unexpected-reply",
    "no-reply",         "stuck",         "over-limit"};

}  // namespace

std::string_view to_text(FaultKind kind) {
  return fault_kind_names.at(static_cast<std::size_t>(kind));
}

std::optional<FaultKind> parse_fault_kind(std::string_view text) {
  const auto* name = std::ranges::find(fault_kind_names, text);
  if (name == fault_kind_names.end()) return std::nullopt;
  return static_cast<FaultKind>(name - fault_kind_names.begin());
}

}  // namespace misstep
