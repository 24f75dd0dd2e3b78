#pragma once

#include <filesystem>
#include <string>

#include "misstep/core/diagnostic.hpp"
#include "misstep/report/result.hpp"

// Results go to standard output; progress and logs go to standard error, and share it without garbling.
namespace misstep {

// Logs go to standard error, and where `folder` is not empty also to its run.log, which stays under 2 MB.
void start_logging(const std::filesystem::path& folder = {});

// One line that is rewritten on a terminal; elsewhere a plain line, ever more rarely.
void show_progress(const Result& result);

void print_result(const std::string& text);

// Prints warnings and notes to standard error.
void print_diagnostics(const Diagnostics& diagnostics);

}  // namespace misstep
