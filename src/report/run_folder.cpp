#include "misstep/report/run_folder.hpp"

#include "finding_fields.hpp"
#include "html/page.hpp"
#include "markdown.hpp"
#include "misstep/core/files.hpp"
#include "misstep/report/finding_file.hpp"
#include "misstep/report/junit.hpp"
#include "report_json.hpp"

namespace misstep {
namespace {

std::filesystem::path script_path(const std::filesystem::path& folder, const Finding& finding) {
  return folder / "findings" / finding.script_name;
}

// A finding whose files the user has moved away keeps its outline.
void read_finding_files(const std::filesystem::path& folder, Finding& finding) {
  if (const auto file = finding_path(folder, finding); std::filesystem::exists(file))
    read_evidence(file, finding);
  if (const auto script = script_path(folder, finding); std::filesystem::is_regular_file(script)) {
    finding.script = read_source(script)->text;
  } else {
    finding.script_name.clear();
  }
}

}  // namespace

std::filesystem::path finding_path(const std::filesystem::path& folder, const Finding& finding) {
  return folder / finding_file_name(finding);
}

void write_report_json(const std::filesystem::path& folder, const Result& result) {
  const std::filesystem::path path = folder / "report.json";
  replace_file(path, report_json(result, path));
}

void write_finding(const std::filesystem::path& folder, const Finding& finding, const std::string& config) {
  using std::filesystem::perms;
  const std::filesystem::path path = finding_path(folder, finding);
  std::filesystem::create_directories(path.parent_path());
  replace_file(path, finding_yaml(finding, config, path));
  if (finding.script_name.empty()) return;
  const std::filesystem::path script = script_path(folder, finding);
  replace_file(script, finding.script);
  std::filesystem::permissions(script, perms::owner_exec | perms::group_exec | perms::others_exec,
                               std::filesystem::perm_options::add);
}

void remove_finding(const std::filesystem::path& folder, const Finding& finding) {
  std::filesystem::remove(finding_path(folder, finding));
  if (!finding.script_name.empty()) std::filesystem::remove(script_path(folder, finding));
}

void write_final_reports(const std::filesystem::path& folder, const Result& result) {
  replace_file(folder / "junit.xml", junit_xml(result));
  replace_file(folder / "summary.md", summary_markdown(result));
  replace_file(folder / "report.html", report_html(result));
}

Result read_run_folder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "report.json";
  if (!std::filesystem::exists(path)) {
    throw InputError(Location{make_source(folder, {})},
                     "this is not the folder of a run: it has no report.json",
                     "name the folder that --out named, or one of those under misstep-out/");
  }
  Result result = parse_report_json(read_source(path));
  for (Finding& finding : result.findings) read_finding_files(folder, finding);
  return result;
}

}  // namespace misstep
