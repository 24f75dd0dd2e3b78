#include "misstep/report/finding_file.hpp"

#include <catch2/catch.hpp>

#include "samples.hpp"

namespace misstep::samples {

TEST_CASE("a finding file reads well") {
  check_golden("finding.yaml", finding_yaml(race_finding(), "/shop/configs/order.yaml", "/elsewhere/a.yaml"));
}

TEST_CASE("a finding file gives back what replaying needs") {
  const ScratchFolder scratch;
  const FindingFile file = read_finding_file(
      scratch.write("a.yaml", finding_yaml(race_finding(), "/shop/order.yaml", scratch.path() / "a.yaml")));
  CHECK(file.config == "/shop/order.yaml");
  CHECK(file.steps.value() == race_finding().steps);
  CHECK(file.kind == FaultKind::not_linearizable);
  CHECK(std::tie(file.state, file.event, file.reproduced, file.tries) == std::tuple("paid", "refund", 7, 20));
}

TEST_CASE("config and steps alone are a finding") {
  const ScratchFolder scratch;
  const FindingFile file = read_finding_file(scratch.write("a.yaml", "config: order.yaml\nsteps: [pay]\n"));
  CHECK(file.config == scratch.path() / "order.yaml");
  CHECK_FALSE(file.kind);
}

TEST_CASE("inside a project the config is named relatively, and is found after a move") {
  const ScratchFolder scratch;
  scratch.write(".git/HEAD", "");
  const std::filesystem::path config = scratch.write("configs/order.yaml", "");
  const std::string text =
      finding_yaml(plain_finding(), config, scratch.path() / "misstep-out/1/findings/a.yaml");
  CHECK_THAT(text, Catch::Contains("config: ../../../configs/order.yaml\n"));
  CHECK(read_finding_file(scratch.write("misstep-out/1/findings/a.yaml", text)).config == config);
  CHECK(read_finding_file(scratch.write("regressions/a.yaml", text)).config == config);
}

TEST_CASE("a bad finding file is refused with its place and cause") {
  const ScratchFolder scratch;
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"version: 2\nsequence: []\n", "a.yaml:1:10: error: this file has format version 2"},
      {"version: new\nsteps: []\n", "'version' must be a format version"},
      {"config: a.yaml\n", "it has no 'steps'"},
      {"", "it has no 'steps'"},
      {"steps: []\nconfig: {target: x}\n", "a.yaml:2:9: error: 'config' must be the path"},
      {"steps: []\nconfg: a.yaml\n", "did you mean 'config'?"},
      {"steps: []\nkind: odd\n", "a.yaml:2:7: error: 'kind' must be a kind"},
      {"steps: []\nreproduced: [1, -1]\n", "'reproduced' must be a count"},
  }));
  CHECK_THROWS_WITH(read_finding_file(scratch.write("a.yaml", text)), Catch::Contains(message));
}

TEST_CASE("a finding with more evidence than a file may hold can still be replayed") {
  Finding finding = plain_finding();
  StepEvidence step = call("pay", "created", "paid");
  step.exchanges[0].reply = std::string(1'000'000, 'x');
  finding.evidence.insert(finding.evidence.begin(), 40, step);
  const std::string text = finding_yaml(finding, "/order.yaml", "/a.yaml");
  CHECK(text.size() < most_file_bytes / 4);
  CHECK_THAT(text.substr(text.size() - 1000), Catch::Contains("POST /orders/7/cancel"));
}

TEST_CASE("folders stand for the findings in them") {
  const ScratchFolder scratch;
  const std::vector<std::string> wanted{scratch.write("run/findings/a.yaml", ""),
                                        scratch.write("suite/b.yaml", ""),
                                        scratch.write("suite/deeper/c.yml", ""), "single.yaml"};
  for (const char* other :
       {"run/report.json", "run/order.yaml", "run/findings/a.sh", "clean/report.json", "clean/order.yaml"}) {
    scratch.write(other, "");
  }
  const std::vector<std::string> given{scratch.path() / "run", scratch.path() / "clean",
                                       scratch.path() / "suite", "single.yaml"};
  CHECK(finding_paths(given) == wanted);
}

}  // namespace misstep::samples
