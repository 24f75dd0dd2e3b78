#include <catch2/catch.hpp>

#include "misstep/report/run_folder.hpp"
#include "samples.hpp"

namespace misstep::samples {
namespace {

std::string page_of(const Result& result) {
  const ScratchFolder scratch;
  write_final_reports(scratch.path(), result);
  return text_of_file(scratch.path() / "report.html");
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace

TEST_CASE("the page draws each finding's path, and links cells to their evidence") {
  Result result = order_result();
  result.findings.push_back(timer_finding());
  const std::string page = page_of(result);
  CHECK(occurrences(page, R"(aria-label="State diagram")") == 4);
  CHECK(occurrences(page, R"(class="link taken")") == 3 + 1 + 1);
  CHECK(occurrences(page, R"(class="link unreached")") == 1);
  CHECK(occurrences(page, R"(class="badge failed")") == 3);
  CHECK(occurrences(page, R"(<text x="0.0")") == 0);
  CHECK(occurrences(page, R"(<div class="timeline">)") == 2);
  CHECK(occurrences(page, R"(<svg class="chart")") == 5);
  CHECK_THAT(page,
             Catch::Contains(R"(<td class="failed"><a href="#finding-delivered-cancel-accepted-invalid">)") &&
                 Catch::Contains(R"(<td class="unclear"><a href="#question-0">)"));
}

TEST_CASE("a large table has a diagram around each finding, and none of the whole") {
  const std::string page = page_of(chain_result(500, 20, 50));
  CHECK(occurrences(page, R"(aria-label="State diagram")") == 50);
  CHECK_THAT(page,
             Catch::Contains("too large to read as one diagram") && Catch::Contains("300 of 500 states"));
}

TEST_CASE("no text of a result reaches the page as markup") {
  Result result = order_result();
  result.findings.push_back(hostile_finding());
  result.model_name = result.target = result.began = result.trouble = hostile_text;
  result.table.states[5] = result.table.events[0] = result.table.arrows[1].label = hostile_text;
  result.coverage[0].name = result.latency[0].event = result.outages[0].cause = hostile_text;
  result.questions[0] = {hostile_text, hostile_text, hostile_text, {hostile_text}, {{hostile_text, 1}}};
  result.samples[0].gauges[hostile_text] = -1e300;
  const std::string page = page_of(result);
  CHECK(occurrences(page, "<script>") == 1);
  CHECK(occurrences(page, "&lt;script&gt;alert(1)") > 20);
  CHECK(occurrences(page, R"(aria-label="State diagram")") == 4);
}

TEST_CASE("a run that did nothing still has a page") {
  CHECK_THAT(page_of({.trouble = "the target refused every connection"}),
             Catch::Contains("<h1>Too little could be judged</h1>"));
}

}  // namespace misstep::samples
