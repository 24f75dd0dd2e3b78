#pragma once

#include <vector>

#include "misstep/model/state_space.hpp"

namespace misstep {

// What is known to bring a finding about: `item`, taken as a step of this kind, after all of `lead_up`.
struct Cause {
  Step::Kind kind = Step::Kind::call;
  ItemId item{};
  std::vector<ItemId> lead_up;  // in order, though not side by side
  bool harmful = false;         // it hangs or kills the target

  bool operator==(const Cause&) const = default;
};

}  // namespace misstep
