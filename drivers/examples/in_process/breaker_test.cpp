#include "breaker.hpp"

#include <map>

#include <catch2/catch.hpp>
#include <misstep/campaign/campaign.hpp>
#include <misstep/report/terminal.hpp>

namespace {

using namespace std::chrono_literals;

// Gives each sequence a breaker of its own, which reads the loop's clock.
class BreakerDriver final : public misstep::Driver {
 public:
  BreakerDriver(misstep::Loop& loop, misstep::Duration pause) : loop_(loop), pause_(pause) {}

  void send(const misstep::Request& request, Completion done) override {
    misstep::Reply reply = answer(request);
    reply.sent = reply.received = loop_.now();
    loop_.set_alarm(loop_.now() + 1ms, [reply, done = std::move(done)] { done(reply); });
  }

  void end_session(misstep::SessionId session) override { breakers_.erase(session); }

 private:
  misstep::Reply answer(const misstep::Request& request) {
    Breaker& breaker = breakers_.try_emplace(request.channel.session, pause_).first->second;
    if (request.send == "create") return {.status = 201};
    const bool allowed = breaker.allows_call(loop_.now());
    if (allowed) breaker.record(request.send == "succeed", loop_.now());
    return {.status = allowed ? 200 : 409, .body = breaker.state(loop_.now())};
  }

  misstep::Loop& loop_;
  misstep::Duration pause_;
  std::map<misstep::SessionId, Breaker> breakers_;
};

// On simulated time, so that waiting 30 s costs nothing.
misstep::Result fuzz(misstep::Duration pause) {
  misstep::Diagnostics warnings;
  const misstep::Config config = misstep::load_config(BREAKER_CONFIG, {}, warnings);
  misstep::SimulatedLoop loop;
  BreakerDriver driver(loop, pause);
  misstep::Executor executor(loop, config, {.target = &driver});
  misstep::Stop stop(loop);
  const misstep::CampaignOptions options{.seed = 1, .duration = 10min, .most_findings = 1};
  return loop.run(misstep::run_campaign(executor, options, stop));
}

}  // namespace

TEST_CASE("a breaker follows its table") {
  const misstep::Result result = fuzz(30s);
  for (const misstep::Finding& finding : result.findings) FAIL(misstep::finding_text(finding, "", {}));
  CHECK(result.trouble.empty());
  CHECK(result.notes.empty());  // such as a timer that did not fit in the run
}

TEST_CASE("a pause that is too short is found") {
  const misstep::Result result = fuzz(20s);
  REQUIRE(result.findings.size() == 1);
  INFO(misstep::finding_text(result.findings.front(), "", {}));
  CHECK(result.findings.front().kind == misstep::FaultKind::timer_early);
  CHECK(result.findings.front().shrunk);
}
