#pragma once

#include <string>

#include "misstep/report/result.hpp"

namespace misstep {

// report.html: one file, which loads nothing and reads well without scripts.
std::string report_html(const Result& result);

}  // namespace misstep
