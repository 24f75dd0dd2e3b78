#pragma once

#include <optional>

#include "misstep/execute/executor.hpp"
#include "misstep/report/finding_file.hpp"
#include "misstep/report/junit.hpp"

namespace misstep {

// Runs a finding's steps on fresh entities until they fail: `times` times at most, or else as often as its
// record of reproducing calls for. Throws InputError where the steps do not suit the model.
Task<Replayed> replay_finding(Executor& executor, const FindingFile& file, std::optional<int> times,
                              Stop& stop);

// The same, and where the steps fail, they are shrunk.
Task<Replayed> shrink_finding(Executor& executor, const FindingFile& file, std::optional<int> times,
                              Stop& stop);

}  // namespace misstep
