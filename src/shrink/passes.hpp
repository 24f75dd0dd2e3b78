#pragma once

#include <vector>

#include "misstep/shrink/shrink.hpp"
#include "route.hpp"

// The general passes, which need no explanation. Each offers candidates, the boldest first; the gate sorts
// out those that are no simpler, or known to pass.
namespace misstep {

struct Subject {
  Navigator& navigator;
  const Steps& steps;
  const Route& route;
  bool loose;  // a failure in another cell may be the same fault
  // An explanation fits and says that nothing is shorter, so only the likeliest doubts are worth requests.
  bool explained;
  Duration elapsed;  // what the steps took, in the model's time
};

using Candidates = std::vector<Steps>;

Steps spliced(const Steps& steps, std::size_t from, std::size_t to, std::span<const Step> instead = {});

// Whether the candidate's last step is in the same cell as the subject's.
bool ends_alike(const Subject& subject, const Steps& candidate);

Candidates go_straight_there(const Subject& subject);
Candidates make_steps_plain(const Subject& subject);
Candidates cut_stretches(const Subject& subject);
Candidates cut_cycles(const Subject& subject);
Candidates move_steps_up(const Subject& subject);
Candidates simplify_settings(const Subject& subject);

}  // namespace misstep
