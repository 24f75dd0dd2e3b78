#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "misstep/config/binding.hpp"
#include "misstep/config/role.hpp"
#include "misstep/execute/loss.hpp"
#include "misstep/model/failure.hpp"
#include "misstep/oracle/operation.hpp"

namespace misstep {

// One request and its reply, with secrets still in them.
struct Exchange {
  Role role = Role::event;
  std::size_t call = 0;  // which of its step's calls
  Request request;
  Reply reply;
  Told told = Told::unknown;
};

struct StepRecord {
  Step step;
  std::vector<StateId> from;  // the states in which the entity of the step's first call may have been
  std::vector<StateId> to;
  Instant began;
  Instant ended;
  std::vector<Exchange> exchanges;     // dropped in the middle of a long sequence
  Outcome outcome = Outcome::unknown;  // of a plain call
};

// A lost reply, a busy target or an outage. It is weather, unless the same steps bring it about again.
struct Suspicion {
  Failure failure;
  std::size_t steps = 0;  // how many led to it
  bool target_died = false;
};

// What happened in one sequence.
struct Trace {
  enum class Ending {
    passed,
    failed,
    unclear,       // the last step landed on "?"
    inconclusive,  // cut short by weather, or by a bound of the oracle
    stopped,
  };

  Ending ending = Ending::passed;
  std::optional<Failure> failure;    // at the last step
  std::shared_ptr<const Loss> loss;  // of that failure, where a reply showed it
  std::optional<Suspicion> suspicion;
  std::string trouble;  // why it is inconclusive
  Instant began;
  std::vector<Exchange> preparation;
  std::vector<StepRecord> records;
  Reading last_reading;  // what the last step's reply, and the reads after it, showed

  // The first `count` steps, or all of them.
  Steps steps(std::size_t count = SIZE_MAX) const;
};

}  // namespace misstep
