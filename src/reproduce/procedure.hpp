#pragma once

#include <span>
#include <string>

#include "misstep/config/config.hpp"
#include "misstep/core/step.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// One finding's own part of a script: its steps, the work around them, and their requests.
std::string procedure_for(const Finding& finding, const Config& config, std::span<const Step> steps);

}  // namespace misstep
