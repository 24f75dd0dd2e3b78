#include <catch2/catch.hpp>

#include "misstep/report/run_folder.hpp"
#include "samples.hpp"

namespace misstep::samples {

TEST_CASE("merging adds counts and unites coverage") {
  std::vector runs{order_result(), order_result()};
  runs[1].seed = 8;
  runs[1].table.marks[3] = "XiIVI";
  runs[1].table.arrows[6].covered = true;
  runs[1].coverage[3].covered = {false, false, false, true, false};
  const Result all = merged(runs);
  CHECK(all.requests == 8240);
  CHECK(all.merged_seeds == std::vector<std::uint64_t>{7, 8});
  CHECK(all.table.marks[3] == "XXIVI");
  CHECK(all.table.arrows[6].covered);
  CHECK(all.coverage[3].covered == std::vector{true, true, true, true, false});
  CHECK(all.questions.at(0).answers.at("refused") == 2);
  CHECK(all.latency.at(0).buckets.at(40) == 180);
  CHECK(all.outages.size() == 2);
  CHECK(all.samples.back().requests == all.requests);
}

TEST_CASE("one fault in two runs is one finding, with the shorter steps") {
  std::vector runs{order_result(), order_result()};
  runs[0].findings[0].evidence.push_back(call("cancel", "delivered", ""));
  runs[0].findings[0].known = true;
  runs[1].findings[0].last_seen = "2027-01-03T00:00:00Z";
  const Result all = merged(runs);
  REQUIRE(all.findings.size() == 2);
  CHECK(all.findings[0].evidence.size() == 4);
  CHECK(all.findings[0].seen == 24);
  CHECK(all.findings[0].last_seen == "2027-01-03T00:00:00Z");
  CHECK_FALSE(all.findings[0].known);
}

TEST_CASE("different faults under one id both survive a merge") {
  std::vector runs{order_result(), order_result()};
  runs[1].findings[0].state = "Delivered!";
  CHECK(merged(runs).findings.at(2).script_name == "delivered-cancel-accepted-invalid-2.sh");
}

TEST_CASE("a run that judged too little is not hidden by a merge") {
  std::vector runs{order_result(), order_result()};
  runs[1].trouble = "the target was down";
  CHECK(merged(runs).trouble == "Seed 7: the target was down");
}

TEST_CASE("runs of different tables are not merged") {
  std::vector runs{order_result(), order_result()};
  runs[1].table.arrows[0].to = 2;
  CHECK_THROWS_WITH(merged(runs), Catch::Contains("different models"));
}

}  // namespace misstep::samples
