#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "misstep/core/step.hpp"
#include "misstep/model/premise.hpp"

namespace misstep {

// What one reply shows of one entity.
struct Reading {
  std::optional<Value> state;   // the system's own word
  std::vector<StateId> states;  // what that word may stand for
  std::optional<Value> output;
  std::vector<std::pair<VariableId, Value>> variables;

  bool shows_entity() const { return state || !variables.empty(); }
};

enum class Outcome {
  accepted,
  refused,
  unknown,     // it may take effect once, at any later time, or never
  broken_off,  // the same, or it may leave what the model's `interrupted` says
};

enum class Nonce {
  none,
  fresh,
  reused,  // that of the same call, left in the air, so the system may answer as it answered that one
};

// A call or a read, as the client saw it.
struct Operation {
  EntityId entity{};
  std::optional<Call> call;  // with its arguments complete; none in a read
  Outcome outcome = Outcome::accepted;
  Nonce nonce = Nonce::none;
  Instant sent;
  Instant received;
  Reading reading;
  Premises premises;

  bool is_answered() const { return outcome == Outcome::accepted || outcome == Outcome::refused; }
};

}  // namespace misstep
