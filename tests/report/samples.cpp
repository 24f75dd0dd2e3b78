#include "samples.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "misstep/core/diagnostic.hpp"
#include "misstep/core/files.hpp"

namespace misstep::samples {

using namespace std::chrono_literals;

const std::string hostile_text =
    "</pre><script>alert(1)</script>]]> ``` \"'&amp; {{id}} \x1b[2J\xff [a](http://b)";

StepEvidence call(const std::string& event, const std::string& from, const std::string& to) {
  const ExchangeEvidence exchange{
      event, true, "POST /orders/7/" + event, fmt::format(R"(200 {{"state":"{}"}})", to), "accepted",
      1ms,   2ms};
  return {"call", event, {event}, from, to, 1ms, 2ms, {exchange}};
}

Finding plain_finding() {
  Finding finding{
      .id = "delivered-cancel-accepted-invalid",
      .kind = FaultKind::accepted_invalid,
      .state = "delivered",
      .event = "cancel",
      .steps = Value::List{"pay", "ship", "deliver", "cancel"},
      .expected = "refused, and still delivered",
      .actual = "accepted, state cancelled",
      .model_line = {"configs/../models/order.yaml", 8, "  delivered: {refund: refunded}"},
      .preparation = {{"create", false, "POST /orders", R"(201 {"id":7})", "accepted", 0ms, 1ms}},
      .evidence = {call("pay", "created", "paid"), call("ship", "paid", "shipped"),
                   call("deliver", "shipped", "delivered"), call("cancel", "delivered", "cancelled")},
      .shrunk = true,
      .original_length = 17,
      .reproduced = 2,
      .tries = 2,
      .seen = 12,
      .first_seen = "2027-01-02T03:04:05Z",
      .last_seen = "2027-01-02T03:04:06Z",
      .script = "#!/bin/sh\n",
      .script_name = "delivered-cancel-accepted-invalid.sh"};
  finding.evidence.back().to.clear();
  return finding;
}

Finding race_finding() {
  const std::string request = "POST /orders/7/refund\nContent-Type: application/json\n\n{}";
  const StepEvidence race{
      "race",
      "race: refund | refund",
      {"refund", "refund"},
      "paid",
      "",
      2ms,
      9ms,
      {{"refund", true, request, "200 {}", "accepted", 2000us, 6100us, 1},
       {"refund", true, request, "200 {}", "accepted", 2500us, 7000us, 2},
       {"observe", false, "GET /orders/7", R"(200 {"refunded":200})", "accepted", 7100us, 8ms}}};
  return {
      .id = "paid-refund-not-linearizable",
      .kind = FaultKind::not_linearizable,
      .state = "paid",
      .event = "refund",
      .steps = Value::List{"pay", Value::Object{{"race", Value::List{"refund", "refund"}}}},
      .expected = "one accepted, and the other refused",
      .actual = "both accepted",
      .reasons = {"1 then 2: call 2 would be refused in refunded",
                  "2 then 1: call 1 would be refused in refunded"},
      .model_line = {"models/order.yaml", 6, "  paid: {ship: shipped, cancel: cancelled, refund: refunded}"},
      .evidence = {call("pay", "created", "paid"), race},
      .shrunk = true,
      .original_length = 2,
      .reproduced = 7,
      .tries = 20};
}

Finding timer_finding() {
  const StepEvidence wait{
      "wait",
      "wait 29m",
      {},
      "paid",
      "",
      2ms,
      295ms,
      {{"observe", false, "GET /orders/7", R"(200 {"state":"cancelled"})", "accepted", 292ms, 295ms}}};
  return {.id = "paid-after-30m-timer-early",
          .kind = FaultKind::timer_early,
          .state = "paid",
          .event = "after 30m",
          .steps = Value::List{"pay", Value::Object{{"wait", "29m"}}},
          .expected = "state paid",
          .actual = "state cancelled",
          .evidence = {call("pay", "created", "paid"), wait}};
}

Finding hostile_finding() {
  Finding finding = plain_finding();
  finding.id = "hostile";
  finding.script_name = "hostile.sh";
  finding.state = finding.event = finding.expected = finding.actual = hostile_text;
  finding.reasons = {hostile_text};
  finding.model_line = {hostile_text, 1, hostile_text};
  StepEvidence& step = finding.evidence.back();
  step.kind = "race";
  step.text = step.from = hostile_text;
  step.exchanges = {
      {hostile_text, true, hostile_text, hostile_text + "\n" + hostile_text, hostile_text, 1ms, 2ms}};
  return finding;
}

Result order_result() {
  Result result{.model_name = "order",
                .config = "/shop/configs/order.yaml",
                .target = "http://127.0.0.1:8080",
                .seed = 7,
                .began = "2027-01-02T03:04:05Z",
                .elapsed = 4321ms,
                .finished = true,
                .requests = 4120,
                .sequences = 310,
                .steps = 3500,
                .inconclusive = 2};
  result.table = {.states = {"created", "paid", "shipped", "delivered", "refunded", "cancelled"},
                  .events = {"pay", "cancel", "ship", "refund", "deliver"},
                  .starts = {0},
                  .marks = {"VVIII", "IVVXI", "IUIIV", "IXIvI", "IIIIi", "II-II"},
                  .arrows = {{0, 1, "pay", true},
                             {0, 5, "cancel", true},
                             {1, 2, "ship", true},
                             {1, 5, "cancel", true},
                             {1, 4, "refund", true},
                             {2, 3, "deliver", true},
                             {3, 4, "refund", false}}};
  result.coverage = {{"states", std::vector<bool>(6, true)},
                     {"valid", {true, true, true, true, true, true, false}},
                     {"invalid", std::vector<bool>(21, true)},
                     {"1-switch", {true, true, true, false, false}},
                     {"timed", {}}};
  result.findings = {plain_finding(), race_finding()};
  result.questions = {{"shipped",
                       "cancel",
                       "Ask sales",
                       {"models/order.yaml", 7, "  shipped: {cancel: \"?\"}"},
                       {{"accepted, state cancelled", 3}, {"refused", 1}}}};
  result.outages = {{"2027-01-02T03:04:07Z", 2s, 700ms, "connection refused"}};
  result.latency = {{"pay", {{40, 90}, {48, 10}}}, {"ship", {{36, 50}}}};
  for (unsigned second = 1; second <= 4; ++second) {
    result.samples.push_back({1s * second,
                              std::uint64_t{1030} * second,
                              28 + 2 * second,
                              {{"pay", {1ms, 2ms * second, 9ms}}, {"ship", {500us, 1ms, 2ms}}},
                              {{"open files", 10.5 * second}}});
  }
  return result;
}

Result chain_result(std::size_t states, std::size_t events, std::size_t findings) {
  Result result = order_result();
  result.findings.clear();
  result.questions.clear();
  result.table = {.starts = {0}};
  Table& table = result.table;
  for (std::size_t event = 0; event < events; ++event) table.events.push_back(fmt::format("event {}", event));
  for (std::uint32_t state = 0; state < states; ++state) {
    table.states.push_back(fmt::format("state {}", state));
    table.marks.push_back("V" + std::string(events - 1, state % 7 == 6 ? 'i' : 'I'));
    if (state > 0) table.arrows.push_back({state - 1, state, "event 0", true});
  }
  for (std::size_t state = 0; state < 10 * findings; state += 10) {
    Finding& finding = result.findings.emplace_back(plain_finding());
    finding.id = fmt::format("state-{}-event-1-accepted-invalid", state);
    finding.script_name = finding.id + ".sh";
    finding.state = table.states[state];
    finding.event = table.events[1];
    finding.evidence.clear();
    for (std::size_t step = 0; step < state; ++step)
      finding.evidence.push_back(call("event 0", table.states[step], table.states[step + 1]));
    finding.evidence.push_back(call("event 1", finding.state, ""));
    table.marks[state][1] = 'X';
  }
  return result;
}

std::string text_of_file(const std::filesystem::path& path) {
  return read_source(path)->text;
}

void check_golden(const std::string& name, const std::string& text) {
  const std::filesystem::path path = MISSTEP_SOURCE_DIR "/tests/golden/report/" + name;
  if (std::getenv("UPDATE_GOLDEN") != nullptr) replace_file(path, text);
  CHECK(text == text_of_file(path));
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "misstep-test-XXXXXX";
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  path_ = std::filesystem::canonical(pattern);
}

std::filesystem::path ScratchFolder::write(const std::string& name, const std::string& text) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  replace_file(file, text);
  return file;
}

}  // namespace misstep::samples
