#include <catch2/catch.hpp>

#include "support/stage.hpp"

// Ten faults of kinds that payments, logins and job queues are known for. Each must be found and shrunk to
// its shortest form, and the same service without it must give nothing.
namespace misstep::simulation {
namespace {

struct Scene {
  Stage& stage;
  Thing& thing;
  const Visit& visit;
  bool faulty;

  bool is(const char* event) const { return visit.event == event; }
  Task<> work() const { return stage.loop.sleep_for(5ms); }
};

struct Planted {
  const char* name;
  const char* model;
  std::string more;
  Task<bool> (*rules)(Scene);
  FaultKind kind;
  std::size_t length;  // in calls and waits
};

Task<bool> captures_are_not_summed(Scene scene) {
  const std::int64_t amount = *scene.visit.arguments["amount"].if_integer();
  if (amount + (scene.faulty ? 0 : scene.thing.count) > 100) co_return false;
  scene.thing.count += amount;
  co_return true;
}

Task<bool> success_leaves_the_failure_count(Scene scene) {
  Thing& account = scene.thing;
  if (scene.is("logout")) co_return account.moves("in", "out");
  if (account.state != "out") co_return false;
  if (scene.is("wrong") && ++account.hidden == 3) account.state = "locked";
  if (scene.is("right") && !scene.faulty) account.hidden = 0;
  co_return scene.is("wrong") || account.moves("out", "in");
}

Task<bool> revival_leaves_the_attempts(Scene scene) {
  Thing& job = scene.thing;
  if (scene.is("claim")) co_return job.moves("queued", "running");
  if (scene.is("fail"))
    co_return job.state == "running" && job.moves("running", ++job.hidden >= 2 ? "dead" : "queued");
  if (job.state == "dead" && !scene.faulty) job.hidden = 0;
  co_return job.moves("dead", "queued");
}

Task<bool> parallel_guesses_count_once(Scene scene) {
  Thing& code = scene.thing;
  const Thing before = code;
  co_await scene.work();
  const Thing& seen = scene.faulty ? before : code;
  if (seen.state != "open") co_return false;
  code.hidden = seen.hidden + 1;
  if (code.hidden == 3) code.state = "blocked";
  co_return true;
}

Task<bool> two_jobs_take_one_slot(Scene scene) {
  Thing& queue = scene.stage.things.at(std::stoul(header_of(scene.visit, "Queue")) - 1);
  const bool was_free = queue.hidden == 0;
  co_await scene.work();
  const bool is_start = scene.is("start");
  if (is_start && !(scene.faulty ? was_free : queue.hidden == 0)) co_return false;
  if (!(is_start ? scene.thing.moves("queued", "running") : scene.thing.moves("running", "done")))
    co_return false;
  queue.hidden = is_start ? 1 : 0;
  co_return true;
}

Task<bool> key_is_stored_before_the_charge(Scene scene) {
  Thing& order = scene.thing;
  const std::string key = header_of(scene.visit, "Idempotency-Key");
  co_await scene.work();
  if (order.note == key) co_return true;
  if (order.state != "new") co_return false;
  if (scene.faulty || !scene.visit.client_left) order.note = key;
  co_return !scene.visit.client_left && order.moves("new", "paid");
}

Task<bool> a_lost_client_requeues_finished_work(Scene scene) {
  co_await scene.work();
  if (scene.is("claim")) co_return scene.thing.moves("queued", "running");
  co_return scene.thing.moves("running", scene.faulty && scene.visit.client_left ? "queued" : "done");
}

Task<bool> an_old_lease_ends_the_new_one(Scene scene) {
  Thing& job = scene.thing;
  if (scene.is("release")) co_return job.moves("leased", "queued");
  if (!job.moves("queued", "leased")) co_return false;
  scene.stage.loop.set_alarm(scene.stage.loop.now() + 30s,
                             [&job, lease = ++job.hidden, faulty = scene.faulty] {
                               if (faulty || job.hidden == lease) job.moves("leased", "queued");
                             });
  co_return true;
}

Task<bool> capture_ignores_expiry(Scene scene) {
  Thing& payment = scene.thing;
  if (scene.is("capture"))
    co_return payment.moves("held", "captured") || (scene.faulty && payment.moves("expired", "captured"));
  if (!payment.moves("new", "held")) co_return false;
  scene.stage.loop.set_alarm(scene.stage.loop.now() + 20s, [&payment] { payment.moves("held", "expired"); });
  co_return true;
}

Task<bool> some_acknowledgements_are_lost(Scene scene) {
  if (scene.is("claim")) co_return scene.thing.moves("queued", "running");
  const bool is_lost = scene.faulty && scene.stage.age().count() % 7 == 0;
  co_return scene.thing.moves("running", is_lost ? "running" : "done");
}

constexpr const char* job_model = "{states: {queued: {claim: running}, running: {finish: done}, done: {}}}";

const std::vector<Planted> planted_faults{
    {"partial captures are not summed",
     "{vars: {sum: 0}, events: {capture: {amount: 1..150}}, states: {held: {capture: {if: sum + amount <= "
     "100, do: sum += amount}}}}",
     "", captures_are_not_summed, FaultKind::accepted_invalid, 2},
    {"logging in leaves the count of failures",
     "{vars: {n: 0}, states: {out: {right: {to: in, do: n = 0}, wrong: [{if: n < 2, do: n += 1}, {if: else, "
     "to: locked}]}, in: {logout: out}, locked: {}}}",
     observing, success_leaves_the_failure_count, FaultKind::wrong_state, 5},
    {"a revived job keeps its attempts",
     "{vars: {n: 0}, states: {queued: {claim: running}, running: {fail: [{if: n < 1, to: queued, do: n += "
     "1}, {if: else, to: dead}]},"
     " dead: {revive: {to: queued, do: n = 0}}}}",
     observing, revival_leaves_the_attempts, FaultKind::wrong_state, 7},
    {"parallel guesses at a one-time code count once",
     "{vars: {n: 0}, states: {open: {guess: [{if: n < 2, do: n += 1}, {if: else, to: blocked}]}, blocked: "
     "{}}}",
     observing, parallel_guesses_count_once, FaultKind::not_linearizable, 3},
    {"two jobs take the one free slot",
     "{entities: 2, shared: {busy: false}, states: {queued: {start: {if: not busy, to: running, do: busy = "
     "true}},"
     " running: {finish: {to: done, do: busy = false}}, done: {}}}",
     "headers: {Queue: '{{queue}}'}\nsetup: {send: POST /things, headers: {Queue: null}, keep: {queue: "
     "json.id}}\n",
     two_jobs_take_one_slot, FaultKind::not_linearizable, 2},
    {"the idempotency key is stored before the charge", "{states: {new: {pay: paid}, paid: {}}}",
     observing + std::string("headers: {Idempotency-Key: '{{nonce}}'}\n"), key_is_stored_before_the_charge,
     FaultKind::wrong_state, 2},
    {"a worker that hangs up has its finished job queued again", job_model, observing,
     a_lost_client_requeues_finished_work, FaultKind::half_done, 2},
    {"the timer of an old lease ends the new one",
     "{states: {queued: {claim: leased}, leased: {release: queued, after 30s: queued}}}", observing,
     an_old_lease_ends_the_new_one, FaultKind::timer_early, 5},
    {"an expired authorization can be captured",
     "{states: {new: {authorize: held}, held: {capture: captured, after 20s: expired}, captured: {}, "
     "expired: {}}}",
     observing, capture_ignores_expiry, FaultKind::accepted_invalid, 3},
    {"one acknowledgement in seven is lost", job_model, observing, some_acknowledgements_are_lost,
     FaultKind::wrong_state, 2},
};

Result hunt(const Planted& planted, bool faulty, const CampaignOptions& options) {
  Stage stage(config_of(planted.model, planted.more), options.seed);
  stage.rules = [&](Thing& thing, const Visit& visit) {
    return planted.rules({stage, thing, visit, faulty});
  };
  return stage.run(options);
}

std::size_t length_of(const Finding& finding) {
  std::size_t length = 0;
  for (const StepEvidence& step : finding.evidence) length += std::max<std::size_t>(1, step.events.size());
  return length;
}

}  // namespace

TEST_CASE("a planted fault is found, and shrunk to its shortest") {
  const Planted& planted = planted_faults[GENERATE(range<std::size_t>(0, planted_faults.size()))];
  const std::uint64_t seed = GENERATE(1, 2, 3);
  const Result result =
      hunt(planted, true, {.seed = seed, .duration = 1h, .most_requests = 20'000, .most_findings = 1});
  CAPTURE(planted.name, seed, findings_of(result));
  REQUIRE(result.findings.size() == 1);
  CHECK(to_text(result.findings.front().kind) == to_text(planted.kind));
  CHECK(length_of(result.findings.front()) == planted.length);
}

TEST_CASE("the same service without its fault gives nothing") {
  const Planted& planted = planted_faults[GENERATE(range<std::size_t>(0, planted_faults.size()))];
  const Result result = hunt(planted, false, {.seed = 1, .duration = 1h, .most_requests = 1500});
  CAPTURE(planted.name, findings_of(result), result.trouble);
  CHECK(conclusion_of(result) == Conclusion::nothing_found);
}

}  // namespace misstep::simulation
