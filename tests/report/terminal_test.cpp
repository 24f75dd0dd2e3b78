#include "misstep/report/terminal.hpp"

#include <catch2/catch.hpp>

#include "misstep/core/text.hpp"
#include "samples.hpp"

namespace misstep::samples {

TEST_CASE("a finding shows its steps, the difference, the exchange and how to replay it") {
  check_golden("plain-finding.txt", finding_text(plain_finding(), "out/findings/a.yaml", {}));
}

TEST_CASE("a race shows a timeline, and why no order explains it") {
  check_golden("race-finding.txt", finding_text(race_finding(), {}, {}));
}

TEST_CASE("a wait shows how long it took") {
  check_golden("timer-finding.txt", finding_text(timer_finding(), {}, {.columns = 80}));
}

TEST_CASE("loops are folded, but never the failing step") {
  Finding finding = plain_finding();
  finding.evidence = {call("open", "new", "started")};
  for (int turn = 0; turn < 1000; ++turn) {
    finding.evidence.push_back(call("review", "started", "in review"));
    finding.evidence.push_back(call("start", "in review", "started"));
  }
  finding.evidence.insert(finding.evidence.end(), 6, call("comment", "started", "started"));
  finding.evidence.push_back(call("comment", "started", ""));
  check_golden("loop-finding.txt", finding_text(finding, {}, {}));
}

TEST_CASE("a long sequence with no loop, and a long reply, keep their ends") {
  Finding finding = plain_finding();
  for (int step = 0; step < 500; ++step) finding.evidence.push_back(call(std::to_string(step), "a", "b"));
  finding.evidence.back().exchanges[0].reply = "500 " + std::string(5000, 'x') + " the end";
  const std::string text = finding_text(finding, {}, {});
  CHECK(split(text, '\n').size() < 70);
  CHECK_THAT(text, Catch::Contains("11–475  … 465 more steps") && Catch::Contains("504  499") &&
                       Catch::Contains("the end"));
}

TEST_CASE("a replay says how often it failed, and nothing of shrinking") {
  Finding finding = plain_finding();
  finding.shrunk = false;
  CHECK_THAT(finding_text(finding, {}, {}), Catch::Contains("not fully shrunk"));
  CHECK_THAT(replay_text(finding, {}, {}), Catch::Contains("reproduced in") && !Catch::Contains("shrunk"));
}

TEST_CASE("the replay command can be pasted into a shell") {
  CHECK_THAT(finding_text(plain_finding(), "it's $HOME/a.yaml", {}, "http://[::1]:80"),
             Catch::Contains(R"(misstep replay 'it'\''s $HOME/a.yaml' --target 'http://[::1]:80')"));
  CHECK_THAT(finding_text(plain_finding(), "-out/a.yaml", {}),
             Catch::Contains("misstep replay ./-out/a.yaml\n"));
}

TEST_CASE("what a target said cannot steer the terminal") {
  Result result = order_result();
  result.model_name = result.target = result.trouble = result.table.states[0] = result.table.events[0] =
      hostile_text;
  result.questions[0].answers[hostile_text] = 1;
  const std::string text =
      finding_text(hostile_finding(), hostile_text, {}) + summary_text(result, hostile_text, {});
  CHECK(printable(text) == text);
}

TEST_CASE("the summary marks every cell, and counts coverage") {
  check_golden("summary.txt", summary_text(order_result(), "out", {}));
  check_golden("summary-in-color.txt", summary_text(order_result(), "out", {.color = true}));
}

TEST_CASE("a large table shows its failures and gaps, in numbered columns") {
  check_golden("large-summary.txt", summary_text(chain_result(200, 30, 3), "out", {.columns = 80}));
}

TEST_CASE("wide characters keep the columns straight") {
  Result result = order_result();
  result.table.states[1] = "支払済み";
  result.table.events[0] = "支払う";
  CHECK_THAT(summary_text(result, {}, {}), Catch::Contains("             支払う  cancel") &&
                                               Catch::Contains("  created      ✓       ✓") &&
                                               Catch::Contains("  支払済み     ·       ✓"));
}

TEST_CASE("known findings leave the verdict clean, and trouble does not") {
  Result result = order_result();
  CHECK(conclusion_of(result) == Conclusion::findings);
  for (Finding& finding : result.findings) finding.known = true;
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
  CHECK_THAT(summary_text(result, {}, {}), Catch::Contains("Nothing new, besides 2 known"));
  result.trouble = "the target was down";
  CHECK(conclusion_of(result) == Conclusion::too_little_judged);
}

TEST_CASE("progress is one short line") {
  CHECK(progress_text(order_result()) ==
        "4s  4,120 requests  states 6/6  valid 6/7  invalid 21/21  2 findings");
}

}  // namespace misstep::samples
