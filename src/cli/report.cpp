#include <filesystem>
#include <memory>
#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "command.hpp"
#include "misstep/core/text.hpp"
#include "misstep/report/run_folder.hpp"
#include "misstep/report/terminal.hpp"
#include "output_folder.hpp"

namespace misstep {
namespace {

struct ReportOptions {
  std::vector<std::string> folders;
  std::string out;
};

// A folder that is named twice counts once.
std::vector<Result> read_runs(const std::vector<std::string>& folders) {
  std::set<std::filesystem::path> read;
  std::vector<Result> runs;
  for (const std::string& folder : folders) {
    Result run = read_run_folder(folder);
    if (read.insert(std::filesystem::canonical(folder)).second) runs.push_back(std::move(run));
  }
  return runs;
}

void save_as_new_run(const std::filesystem::path& folder, const Result& result) {
  if (std::filesystem::exists(folder / "report.json")) {
    throw InputError(Location{make_source(folder, {})}, "this folder already holds a run's results",
                     "give --out a new folder");
  }
  std::filesystem::create_directories(folder);
  for (const Finding& finding : result.findings) write_finding(folder, finding, result.config);
  write_report_json(folder, result);
}

ExitCode rewrite_reports(const ReportOptions& options) {
  const std::vector<Result> runs = read_runs(options.folders);
  const Result result = merged(runs);
  std::string folder = options.out;
  if (folder.empty() && runs.size() == 1) folder = options.folders.front();
  if (folder.empty()) folder = new_output_folder("merged-" + slug(timestamp_now()));
  const bool in_place = runs.size() == 1 && std::filesystem::exists(folder) &&
                        std::filesystem::equivalent(folder, options.folders.front());
  if (!in_place) save_as_new_run(folder, result);
  write_final_reports(folder, result);

  const TerminalStyle style = style_of(STDOUT_FILENO);
  for (const Finding& finding : result.findings) {
    fmt::print("{}", finding_text(finding, finding_path(folder, finding), style, replay_target(result)));
  }
  fmt::print("{}", summary_text(result, folder, style));
  return static_cast<ExitCode>(conclusion_of(result));
}

}  // namespace

Action declare_report(CLI::App& parser) {
  const auto options = std::make_shared<ReportOptions>();
  parser.add_option("DIR", options->folders, "The folders of runs of one model")->required()->type_name("");
  parser
      .add_option("--out", options->out,
                  "Where to write (default: a single run's own folder, or a new one under misstep-out/)")
      ->type_name("DIR");
  return [options] { return rewrite_reports(*options); };
}

}  // namespace misstep
