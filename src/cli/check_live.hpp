#pragma once

#include <string>

#include "command.hpp"

namespace misstep {

// `check --live`: sends each event once, and prints its request, its reply, and how that was read.
ExitCode check_live(const std::string& config_path, const std::string& target_flag);

}  // namespace misstep
