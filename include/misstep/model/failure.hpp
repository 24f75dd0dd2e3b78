#pragma once

#include <optional>
#include <string>
#include <vector>

#include "misstep/model/fault_kind.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

// The cell in which a sequence failed, and how.
struct Signature {
  FaultKind kind = FaultKind::error;
  StateId state{};
  std::optional<EventId> event;
  std::optional<TimerId> timer;  // with neither, the state changed by itself

  bool operator==(const Signature&) const = default;
};

struct Failure {
  Signature signature;
  std::string expected;
  std::string actual;
  std::vector<std::string> reasons;  // for a race: why each order fails
  Location location;                 // in the model
};

// The name of the signature's event or timer.
inline std::string trigger_name(const Model& model, const Signature& signature) {
  if (signature.event) return model.events[*signature.event].name;
  return signature.timer ? model.timers[*signature.timer].name : "wait";
}

}  // namespace misstep
