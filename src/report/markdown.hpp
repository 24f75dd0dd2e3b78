#pragma once

#include <string>

#include "misstep/report/result.hpp"

namespace misstep {

// summary.md, for a ticket or a CI job's page.
std::string summary_markdown(const Result& result);

}  // namespace misstep
