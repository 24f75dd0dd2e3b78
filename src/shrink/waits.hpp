#pragma once

#include "passes.hpp"

// Candidates for failures in which the passing of time plays a part.
namespace misstep {

Candidates wait_instead(const Subject& subject);
// Where there are waits already, and one or two of many idle steps may matter to a timer.
Candidates wait_among_idle_steps(const Subject& subject);

// A step that is cut took time, which a deadline after it may need. So each candidate with a wait is joined
// by one whose last wait is longer; for a late timer that one comes first, since it also replays more surely.
Candidates with_longer_waits(Candidates candidates, FaultKind kind);

// The same steps with waits that end further from the deadlines, so that they fail on a faster or slower day
// too.
Candidates with_safer_waits(const Steps& steps, FaultKind kind);

// The time that the requests took, as in a queue behind `rate`, may be part of what the waits had to pass.
Candidates with_delays_as_waits(const Subject& subject);

}  // namespace misstep
