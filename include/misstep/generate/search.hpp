#pragma once

#include <memory>
#include <vector>

#include "misstep/model/cause.hpp"
#include "misstep/model/mix.hpp"
#include "misstep/model/step_source.hpp"
#include "misstep/model/visibility.hpp"

namespace misstep {

// What a target lets the search do, and what that costs.
struct Abilities {
  struct EventUse {
    bool race = true;
    bool interrupt = true;
    double weight = 1;
    std::size_t actor = 0;
  };

  Mix mix;
  Visibility visibility;
  Indexed<EventId, EventUse> events;
  bool one_call_per_actor = false;  // a second connection would be another actor
  bool may_disconnect = true;       // false where the state dies with its connection
  bool may_restart = false;
  double clock_speed = 1;
  bool test_clock = false;
  double sequence_cost = 2;  // making and removing the entities, in steps
};

struct Territory;

// Decides what to try next, from all that has been tried. Its sequences may run side by side.
class Search {
 public:
  Search(const Model& model, Abilities abilities, std::uint64_t seed);
  ~Search();

  // No wait in the sequence will be longer than `time_left`, in real time. It must not outlive the search.
  std::unique_ptr<StepSource> next_sequence(Duration time_left);

  // From now on, nearly all sequences steer round this, so that what lies behind it is tested.
  void avoid(Cause cause);

  // The timers that were passed over because they outlast the run.
  std::vector<TimerId> timers_too_long() const;

 private:
  std::unique_ptr<Territory> territory_;
};

}  // namespace misstep
