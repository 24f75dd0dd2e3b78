#include "misstep/report/junit.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "markup.hpp"
#include "misstep/report/terminal.hpp"
#include "wording.hpp"

namespace misstep {
namespace {

struct JunitCase {
  std::string name;
  Duration elapsed{};
  std::string element;  // "failure", "error" or "skipped"; empty for a pass
  std::string type;
  std::string message;
  std::string details;
};

std::string case_xml(const JunitCase& test, const std::string& suite) {
  const std::string opening = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", suite,
                                          markup_escaped(one_line(test.name)), in_seconds(test.elapsed));
  if (test.element.empty()) return opening + "/>\n";
  const std::string type = test.type.empty() ? "" : fmt::format(R"( type="{}")", test.type);
  return fmt::format("{0}>\n      <{1}{2} message=\"{3}\">{4}</{1}>\n    </testcase>\n", opening,
                     test.element, type, markup_escaped(one_line(test.message)),
                     markup_escaped(test.details));
}

std::string suite_xml(const std::string& name, const std::vector<JunitCase>& tests, Duration elapsed,
                      const std::string& output) {
  const auto count = [&](const char* element) {
    return std::ranges::count(tests, element, &JunitCase::element);
  };
  const std::string suite = markup_escaped(one_line(name));
  const std::string totals =
      fmt::format(R"(name="{}" tests="{}" failures="{}" errors="{}" time="{:.3f}")", suite, tests.size(),
                  count("failure"), count("error"), in_seconds(elapsed));
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"{1}\">\n",
      totals, count("skipped"));
  for (const JunitCase& test : tests) xml += case_xml(test, suite);
  if (!output.empty()) xml += fmt::format("    <system-out>{}</system-out>\n", markup_escaped(output));
  return xml + "  </testsuite>\n</testsuites>\n";
}

JunitCase failed_case(const std::string& name, const Finding& finding, const std::string& details) {
  if (finding.known) return {.name = name, .element = "skipped", .message = "known: " + headline(finding)};
  return {.name = name,
          .element = "failure",
          .type = std::string(to_text(finding.kind)),
          .message = headline(finding),
          .details = details};
}

JunitCase judged_case(const std::string& name, const std::string& trouble) {
  if (trouble.empty()) return {.name = name};
  return {
      .name = name, .element = "error", .type = "too-little-judged", .message = trouble, .details = trouble};
}

}  // namespace

std::string junit_xml(const Result& result) {
  // CI systems take a suite with no test for a broken one, so the run itself is a test too.
  std::vector<JunitCase> tests{judged_case("the run could be judged", result.trouble)};
  tests.front().elapsed = result.elapsed;
  for (const Finding& finding : result.findings) {
    tests.push_back(failed_case(
        finding.id, finding, finding_text(finding, finding_file_name(finding), {}, replay_target(result))));
  }
  return suite_xml("misstep." + result.model_name, tests, result.elapsed, summary_text(result, {}, {}));
}

std::string junit_xml(std::span<const Replayed> replays) {
  std::vector<JunitCase> tests;
  Duration elapsed{};
  for (const Replayed& replay : replays) {
    tests.push_back(replay.failure ? failed_case(replay.path, *replay.failure,
                                                 replay_text(*replay.failure, replay.path, {}))
                                   : judged_case(replay.path, replay.trouble));
    tests.back().elapsed = replay.elapsed;
    elapsed += replay.elapsed;
  }
  return suite_xml("misstep.replay", tests, elapsed, {});
}

}  // namespace misstep
