#include "misstep/learn/live_teacher.hpp"

#include "challenger.hpp"
#include "misstep/core/hash.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

// A lost reply is weather, until the same word loses it this often in a row.
constexpr int most_strikes = 4;
constexpr Duration patience_at_first = 10s;
constexpr Duration patience_in_an_outage = 2min;

// A wait of this length reads the state, once lagging reads have caught up.
Step settled_read(const Config& config) {
  return Step::wait(config.settle);
}

}  // namespace

// One sequence of inputs, as steps for the executor.
class LiveTeacher::Outing final : public StepSource {
 public:
  Outing(LiveTeacher& teacher, const std::function<std::optional<InputId>()>& choose, Witness& witness)
      : teacher_(teacher), config_(teacher.executor_.config()), choose_(choose), witness_(witness) {}

  std::optional<Step> next(const Situation& /*situation*/) override {
    if (awaiting_read_) return settled_read(config_);
    if (!over_ && !teacher_.is_spent()) sent_ = choose_();
    if (!sent_) return std::nullopt;
    word_hash_ = mixed(word_hash_, index_of(*sent_));
    return Step::of(teacher_.alphabet_[*sent_]);
  }

  bool declined(const Step& /*step*/) override {
    report({Response::Kind::unsendable});
    return true;
  }

  void note(const Trace& trace) {
    steps_noted_ = trace.records.size();
    for (const Exchange& exchange : trace.records.back().exchanges)
      teacher_.executor_.secrets().study(exchange.request, exchange.reply);
    if (awaiting_read_) {
      awaiting_read_->state = teacher_.name_of(trace.last_reading);
      return report(*std::exchange(awaiting_read_, std::nullopt));
    }
    const Response response = last_response_in(trace);
    if (config_.settle > 0s && !config_.observe.empty()) {
      awaiting_read_ = response;
    } else {
      report(response);
    }
  }

  // Accounts for an input that the sequence ended on.
  void conclude(const Trace& trace) {
    if (!sent_) return;
    if (trace.failure) return report({Response::Kind::failed, {}, trace.failure->actual});
    if (trace.ending == Trace::Ending::passed) return report_hanging_up(trace);
    if (trace.suspicion && ++teacher_.strikes_[word_hash_] >= most_strikes) {
      report({Response::Kind::failed,
              {},
              trace.suspicion->failure.signature.kind == FaultKind::stuck ? "it stays busy" : "no reply"});
    }
  }

  bool was_fruitful() const { return fruitful_; }

 private:
  Response last_response_in(const Trace& trace) const {
    const bool was_accepted = trace.records.back().outcome == Outcome::accepted;
    return {was_accepted ? Response::Kind::accepted : Response::Kind::refused,
            teacher_.name_of(trace.last_reading), teacher_.output_of(trace.last_reading)};
  }

  // Where only the read after an input found the connection gone, it is the next input that cannot be sent.
  void report_hanging_up(const Trace& trace) {
    if (trace.records.size() > steps_noted_) {
      Response response = awaiting_read_.value_or(last_response_in(trace));
      response.state = "disconnected";
      report(response);
      if (!over_) sent_ = choose_();
    }
    if (sent_) report({Response::Kind::disconnected});
  }

  void report(const Response& response) {
    teacher_.strikes_.erase(word_hash_);
    fruitful_ = true;
    over_ = !witness_.saw(*std::exchange(sent_, std::nullopt), response);
  }

  LiveTeacher& teacher_;
  const Config& config_;
  const std::function<std::optional<InputId>()>& choose_;
  Witness& witness_;
  std::optional<InputId> sent_;
  std::optional<Response> awaiting_read_;
  std::uint64_t word_hash_ = 0;
  std::size_t steps_noted_ = 0;
  bool over_ = false;
  bool fruitful_ = false;
};

Config config_for_learning(Config config) {
  Model model{.name = config.model->name,
              .location = config.model->location,
              .states = {{"any"}},
              .events = config.model->events,
              .variables = config.model->variables,
              .starts = {StateId{}}};
  model.cells.resize(model.events.size());
  config.model = std::make_shared<const Model>(std::move(model));
  config.clock = {.slack = config.clock.slack};
  return config;
}

LiveTeacher::LiveTeacher(Executor& executor, const Alphabet& alphabet, Stop& stop, LearningLimits limits,
                         std::uint64_t seed)
    : executor_(executor), alphabet_(alphabet), stop_(stop), limits_(limits), seed_(seed) {}

LiveTeacher::~LiveTeacher() = default;

bool LiveTeacher::is_spent() const {
  return stop_.requested() || !trouble_.empty() || executor_.link().requests() >= limits_.most_requests ||
         executor_.loop().now() >= limits_.deadline;
}

std::string LiveTeacher::name_of(const Reading& reading) const {
  if (!reading.state || reading.state->is_null()) return {};
  const std::string word = to_text(*reading.state);
  const auto named = executor_.config().state_of_word.find(folded(word));
  return named != executor_.config().state_of_word.end() ? named->second
                                                         : printable(executor_.secrets().mask_known(word));
}

// One that holds a known secret is left out, since a token changes and a mask would never match.
std::string LiveTeacher::output_of(const Reading& reading) const {
  const std::string json = reading.output && !reading.output->is_null() ? to_json(*reading.output) : "";
  return executor_.secrets().mask_known(json) == json ? json : "";
}

Task<> LiveTeacher::note_ending(const Trace& trace, bool fruitful) {
  ++sequences_;
  if (fruitful || trace.ending != Trace::Ending::inconclusive) {
    ever_answered_ = true;
    fruitless_since_.reset();
    co_return;
  }
  const Instant now = executor_.loop().now();
  fruitless_since_ = fruitless_since_.value_or(now);
  const bool reached_an_event = !trace.records.empty() && !executor_.link().is_down();
  if (now - *fruitless_since_ >
      (ever_answered_ || reached_an_event ? patience_in_an_outage : patience_at_first)) {
    trouble_ = trace.trouble;
  }
  if (!reached_an_event) co_await stop_.sleep_until(now + 100ms);
}

Task<std::string> LiveTeacher::start_state() {
  std::string name;
  const Steps steps{settled_read(executor_.config())};
  const SequenceOptions options{.stop = &stop_, .judge = false, .on_step = [&](const Trace& so_far) {
                                  name = name_of(so_far.last_reading);
                                }};
  for (bool done = executor_.config().observe.empty(); !done && !is_spent();) {
    FixedSteps source(steps);
    const Trace trace = co_await executor_.run(source, options);
    done = trace.ending != Trace::Ending::inconclusive;
    co_await note_ending(trace, done);
  }
  co_return name;
}

Task<> LiveTeacher::walk(const std::function<std::optional<InputId>()>& choose, Witness& witness) {
  if (is_spent()) co_return;
  Outing outing(*this, choose, witness);
  const SequenceOptions options{
      .stop = &stop_, .judge = false, .end_at_lost_reply = true, .on_step = [&](const Trace& so_far) {
        outing.note(so_far);
      }};
  const Trace trace = co_await executor_.run(outing, options);
  outing.conclude(trace);
  co_await note_ending(trace, outing.was_fruitful());
}

void LiveTeacher::suspect(const LearnedTable& table) {
  const Config& config = executor_.config();
  const std::size_t around =
      config.setup.size() + config.create.size() + config.cleanup.size() + config.teardown.size();
  seed_ = mixed(seed_, 1);
  challenger_ =
      std::make_unique<Challenger>(table, static_cast<double>(std::max<std::size_t>(1, around)), seed_);
}

Task<> LiveTeacher::challenge(Witness& witness) {
  Challenger::Attempt attempt(*challenger_, witness);
  const std::function<std::optional<InputId>()> choose = [&] { return attempt.next(); };
  co_await walk(choose, attempt);
}

}  // namespace misstep
