#pragma once

#include <filesystem>
#include <span>

#include "misstep/report/result.hpp"

// The files that a run leaves. Each is replaced whole, and each writer throws std::system_error.
namespace misstep {

// report.json. Quick enough to call every second.
void write_report_json(const std::filesystem::path& folder, const Result& result);

// findings/ID.yaml, and the finding's script.
void write_finding(const std::filesystem::path& folder, const Finding& finding, const std::string& config);
void remove_finding(const std::filesystem::path& folder, const Finding& finding);
std::filesystem::path finding_path(const std::filesystem::path& folder, const Finding& finding);

// report.html, junit.xml and summary.md.
void write_final_reports(const std::filesystem::path& folder, const Result& result);

// The result in a run's folder, of any released format version, scripts included. Throws InputError.
Result read_run_folder(const std::filesystem::path& folder);

// Several runs of one model as one. Throws InputError where their tables differ.
Result merged(std::span<const Result> runs);

}  // namespace misstep
