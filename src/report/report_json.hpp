#pragma once

#include <string>

#include "misstep/core/diagnostic.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// The text to save at `path`: all of a result but its findings' evidence and scripts.
std::string report_json(const Result& result, const std::string& path);

// Throws InputError.
Result parse_report_json(const Source& file);

}  // namespace misstep
