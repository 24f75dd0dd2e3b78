#include "misstep/execute/executor.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>

#include "cleanup.hpp"
#include "misstep/core/text.hpp"
#include "sequence.hpp"

namespace misstep {

Surroundings::Surroundings(Loop& its_loop, const Config& its_config, Drivers its_drivers)
    : loop(its_loop),
      config(its_config),
      model(*its_config.model),
      drivers(its_drivers),
      link(its_loop, its_config.rate),
      secrets(its_config),
      login{.kept = Kept(its_config.kept_names.size()), .ended = Signal(its_loop)},
      pool(its_loop, its_config.pool),
      renewals(its_config),
      patience(its_loop),
      model_has_skips(std::ranges::count(model.transitions, Effect::skip, &Transition::effect) > 0),
      model_has_unclear(std::ranges::count(model.transitions, Effect::unclear, &Transition::effect) > 0),
      reads_that_worked(its_config.read_count) {
  std::random_device entropy;
  run_word = fmt::format("m{:08x}", entropy());
  last_serial = entropy() % 1'000'000'000;  // leaves a night's room below 2^31
  last_nonce = std::uint64_t{entropy()} << 32U;
}

Identity Surroundings::fresh_identity() {
  ++last_serial;
  return {fmt::format("{}{:x}", run_word, last_serial), last_serial, {}, Kept(config.kept_names.size())};
}

Executor::Executor(Loop& loop, const Config& config, Drivers drivers)
    : surroundings_(std::make_unique<Surroundings>(loop, config, drivers)) {}

Executor::~Executor() = default;

namespace {

// Says whether it ran to its end.
Task<bool> run_control(Surroundings& shared, const Steps& steps, Stop* stop) {
  FixedSteps source(steps);
  const SequenceOptions unjudged{.stop = stop, .judge = false};
  Sequence control(shared, source, unjudged);
  const Trace trace = co_await control.run();
  co_return trace.ending == Trace::Ending::passed;
}

// Where `create` gets no id, it may well have made nothing.
bool needs_cleanup_control(const Surroundings& shared) {
  return shared.cleanups.told_gone > 0 && !shared.cleanups.has_worked &&
         shared.cleanups.control == Cleanups::Control::not_begun && keeps_anything(shared.config.create);
}

}  // namespace

Task<Trace> Executor::run(StepSource& source, SequenceOptions options) {
  Stop* const stop = options.stop;
  Sequence sequence(*surroundings_, source, std::move(options));
  Trace trace = co_await sequence.run();
  if (sequence.has_unproven_read()) {
    // If the read fails on an untouched entity too, the config is to blame, and this throws.
    const Steps only_read{Step::wait({})};
    co_await run_control(*surroundings_, only_read, stop);
  }
  if (needs_cleanup_control(*surroundings_)) {
    Cleanups::Control& control = surroundings_->cleanups.control = Cleanups::Control::under_way;
    const Steps none;
    const bool was_made = co_await run_control(*surroundings_, none, stop);
    control = was_made ? Cleanups::Control::done : Cleanups::Control::not_begun;
  }
  co_return trace;
}

namespace {

Task<bool> is_logged_in(Surroundings& shared) {
  if (shared.config.login.empty()) co_return true;
  const std::string problem = co_await Conversation::log_in(shared, 0, shared.patience);
  const bool worked = problem.empty();
  co_return worked;
}

}  // namespace

Task<bool> Executor::clean_up(Belongings belongings) {
  if (!co_await is_logged_in(*surroundings_)) co_return false;
  Conversation conversation(*surroundings_);
  co_return co_await clean_up_after(*surroundings_, conversation, belongings);
}

Task<std::map<std::string, double>> Executor::read_gauges(std::vector<Exchange>& evidence) {
  Surroundings& shared = *surroundings_;
  std::map<std::string, double> values;
  if (!co_await is_logged_in(shared)) co_return values;
  Identity identity = shared.fresh_identity();
  const Errand errand{.role = Role::gauges,
                      .context = {.config = &shared.config,
                                  .login = &shared.login.kept,
                                  .sequence = &identity,
                                  .nonce = shared.fresh_nonce()},
                      .keeps = &identity.kept,
                      .stop = &shared.patience,
                      .evidence = &evidence};
  Conversation conversation(shared);
  for (const RequestSpec& spec : shared.config.gauges) {
    const Answer answer = co_await conversation.ask({&spec, 1}, errand);
    if (!answer.is(Told::accepted)) {
      if (!answer.is(Told::refused) || shared.things_that_worked.contains(&spec)) continue;
      throw never_accepted(shared, answer, evidence.back());
    }
    shared.things_that_worked.insert(&spec);
    for (std::size_t i = 0; i < spec.reads.size(); ++i) {
      const Read& read = spec.reads[i];
      if (const auto number = parse_json(to_text(answer.reads[i])).value_or(Value()).number())
        values[read.name] = *number;
      if (shared.reads_that_worked[read.number]) continue;
      throw InputError(read.value.location(),
                       fmt::format("'{}' finds nothing in the reply", read.value.text()),
                       "the reply was:\n" + shared.secrets.show(evidence.back().reply));
    }
  }
  co_return values;
}

void Executor::give_up() {
  surroundings_->patience.request();
}

void Executor::set_ledger(Ledger* ledger) {
  surroundings_->ledger = ledger;
}

Loop& Executor::loop() const {
  return surroundings_->loop;
}

const Config& Executor::config() const {
  return surroundings_->config;
}

const Link& Executor::link() const {
  return surroundings_->link;
}

const Secrets& Executor::secrets() const {
  return surroundings_->secrets;
}

std::uint64_t Executor::lost_replies() const {
  return surroundings_->lost_replies;
}

std::uint64_t Executor::cleanups_in_vain() const {
  const Cleanups& cleanups = surroundings_->cleanups;
  return !cleanups.has_worked && cleanups.control == Cleanups::Control::done ? cleanups.told_gone : 0;
}

const std::map<EventId, std::string>& Executor::unsendable_events() const {
  return surroundings_->unsendable_events;
}

}  // namespace misstep
