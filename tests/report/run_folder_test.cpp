#include "misstep/report/run_folder.hpp"

#include <catch2/catch.hpp>

#include "misstep/report/finding_file.hpp"
#include "misstep/report/junit.hpp"
#include "samples.hpp"

namespace misstep::samples {
namespace {

void save_run(const std::filesystem::path& folder, const Result& result) {
  for (const Finding& finding : result.findings) write_finding(folder, finding, result.config);
  write_report_json(folder, result);
}

}  // namespace

TEST_CASE("report.json has the documented fields") {
  const ScratchFolder scratch;
  write_report_json(scratch.path(), order_result());
  const Value report = parse_json(text_of_file(scratch.path() / "report.json")).value();
  CHECK(to_json(Value::List{report["version"], report["seed"], report["requests"], report["sequences"],
                            report["inconclusive"]}) == "[1,7,4120,310,2]");
  CHECK(to_json(report["coverage"]) ==
        R"({"states":[6,6],"valid":[6,7],"invalid":[21,21],"1-switch":[3,5],"timed":[0,0]})");
  const Value finding = report["findings"].if_list()->front();
  CHECK(
      to_json(Value::List{finding["kind"], finding["file"], finding["steps"], finding["reproduced"],
                          finding["seen"]}) ==
      R"(["accepted-invalid","findings/delivered-cancel-accepted-invalid.yaml",["pay","ship","deliver","cancel"],[2,2],12])");
}

TEST_CASE("an empty run still has every list") {
  const ScratchFolder scratch;
  write_report_json(scratch.path(), {});
  CHECK_THAT(text_of_file(scratch.path() / "report.json"),
             Catch::Contains(R"("inconclusive":0,"outages":[],"coverage":{},"findings":[])"));
  CHECK(read_run_folder(scratch.path()).findings.empty());
}

TEST_CASE("a run that is read back writes the same files") {
  const ScratchFolder first, second;
  Result result = order_result();
  result.findings.push_back(hostile_finding());
  save_run(first.path(), result);
  save_run(second.path(), read_run_folder(first.path()));
  for (const char* file : {"report.json", "findings/paid-refund-not-linearizable.yaml",
                           "findings/hostile.yaml", "findings/hostile.sh"}) {
    const auto body = [&](const ScratchFolder& folder) {
      const std::string text = text_of_file(folder.path() / file);
      return text.substr(std::min(text.size(), text.starts_with("# ") ? text.find("\nversion") : 0));
    };
    CHECK(body(first) == body(second));
  }
}

TEST_CASE("a run still opens after a finding's files were moved away") {
  const ScratchFolder scratch;
  save_run(scratch.path(), order_result());
  remove_finding(scratch.path(), plain_finding());
  const Finding finding = read_run_folder(scratch.path()).findings.at(0);
  CHECK(finding.steps == plain_finding().steps);
  CHECK(finding.evidence.empty());
  CHECK(finding.script_name.empty());
}

TEST_CASE("report.json stays small for a large table with long findings") {
  const ScratchFolder scratch;
  Result result = chain_result(5000, 50, 20);
  result.coverage = {{"invalid", std::vector<bool>(245'000, true)}};
  write_report_json(scratch.path(), result);
  CHECK(file_size(scratch.path() / "report.json") < 500'000);
}

TEST_CASE("a damaged or newer report.json is refused") {
  const ScratchFolder scratch;
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {R"({"version": 1, "findings": [)", "not the report.json of a misstep run"},
      {R"({"version": 9})", "format version 9"},
      {R"({"version": 1, "findings": [{"id": "../../x"}]})", "'findings.id' must be a slug"},
      {R"({"version": 1, "findings": [{"id": "x", "script": "../x"}]})", "'findings.script' must be"},
      {R"({"version": 1, "findings": [], "requests": -1})", "'requests' must be a count"},
      {R"({"version": 1, "findings": [], "table": {"states": ["a"]}})", "'table' must be"},
      {R"({"version": 1, "findings": [], "coverage_sets": [{"covered": {"count": 99999999999, "bits": ""}}]})",
       "packed bits"},
  }));
  scratch.write("report.json", text);
  CHECK_THROWS_WITH(read_run_folder(scratch.path()), Catch::Contains(message));
}

TEST_CASE("the JUnit file and the Markdown summary hold hostile text as text") {
  const ScratchFolder scratch;
  Result result = order_result();
  result.findings[1] = hostile_finding();
  result.findings.push_back(timer_finding());
  result.findings.back().known = true;
  result.questions[0].answers[hostile_text] = 1;
  write_final_reports(scratch.path(), result);
  check_golden("junit.xml", text_of_file(scratch.path() / "junit.xml"));
  check_golden("summary.md", text_of_file(scratch.path() / "summary.md"));
}

TEST_CASE("each replayed file is a JUnit test") {
  const std::vector<Replayed> replays{{"mended.yaml", std::chrono::milliseconds(20)},
                                      {"faulty.yaml", {}, timer_finding()},
                                      {"unjudged.yaml", {}, {}, "the target is down"}};
  check_golden("replay-junit.xml", junit_xml(replays));
}

}  // namespace misstep::samples
