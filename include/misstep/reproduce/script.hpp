#pragma once

#include <span>

#include "misstep/config/config.hpp"
#include "misstep/core/step.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// Gives `finding` a script that runs `steps` on a fresh entity without misstep. It holds no secret.
void attach_script(Finding& finding, const Config& config, std::span<const Step> steps);

}  // namespace misstep
