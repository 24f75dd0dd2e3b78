#include "misstep/campaign/campaign.hpp"

#include <algorithm>

#include <boost/scope_exit.hpp>
#include <spdlog/spdlog.h>

#include "caretaker.hpp"
#include "crew.hpp"
#include "evidence.hpp"
#include "gaps.hpp"
#include "misstep/campaign/abilities.hpp"
#include "misstep/core/hash.hpp"
#include "sources.hpp"
#include "test_queue.hpp"

namespace misstep {
namespace {

using namespace std::chrono_literals;

constexpr Duration first_judgement_within = 10s;
constexpr Duration shrinking_after_stop = 2500ms;
// A fast target spends a whole budget of requests during the pause after one interrupt. Steps that are under
// way have been paid for, so they get this long to be judged.
constexpr Duration last_steps_within = 3s;
// More than this says that the model or the config is wrong, and nobody would read them.
constexpr std::size_t most_cases = 200;

class Campaign {
 public:
  Campaign(Executor& executor, CampaignOptions options, Stop& stop)
      : executor_(executor),
        loop_(executor.loop()),
        model_(*executor.config().model),
        options_(std::move(options)),
        stop_(stop),
        sequences_stop_(loop_),
        books_(executor, options_),
        gaps_(executor, books_),
        caretaker_(executor, books_, options_),
        // A resumed run must not repeat the first one's search.
        search_(model_, abilities_of(executor.config()), mixed(options_.seed, books_.result().requests)),
        investigator_(executor, books_.casebook(), investigator_hooks()),
        crew_(loop_, executor.config(), executor.link(),
              [this](const auto& on_sleep) { return run_sequence(on_sleep); }),
        counters_{model_, books_.coverage(), books_.charts(), books_.result().steps,
                  [this] { return should_end_sequence(); }},
        changed_(loop_) {
    for (Finding& finding : std::exchange(books_.result().findings, {}))
      investigator_.add_resumed(std::move(finding));
    for (const FindingFile& file : options_.known) investigator_.add_known(file);
    findings_before_ = books_.casebook().closed_count();
    if (options_.plan) tests_.emplace(model_, *options_.plan);
  }

  Task<Result> run() {
    std::vector<Task<>> tasks;
    tasks.push_back(guarded(fuzz()));
    tasks.push_back(supervise());
    tasks.push_back(await_stop());
    tasks.push_back(guarded(caretaker_.watch(stop_)));
    co_await when_all(std::move(tasks));
    conclude();
    if (mistake_) std::rethrow_exception(mistake_);
    co_return std::move(books_.result());
  }

 private:
  Investigator::Hooks investigator_hooks() {
    return {
        .make_room = [this](Room room) { return crew_.make_room(room); },
        .avoid = [this](const Cause& cause) { search_.avoid(cause); },
        .on_opened = [this](const Case& /*opened*/) { books_.publish(); },
        .on_closed = [this](const Case& closed) { report(closed); },
        .note = [this](std::string sentence) { books_.note(std::move(sentence)); },
        .out_of_time = [this] { return stopped_at_ && loop_.now() > *stopped_at_ + shrinking_after_stop; },
        .has_worked = [this](StateId state,
                             EventId event) { return books_.coverage().is_reached(state, event); }};
  }

  // A mistake in the config ends the run as a stop does, with all that was found written down.
  Task<> guarded(Task<> task) {
    try {
      co_await task;
    } catch (...) {
      fail_with(std::current_exception());
    }
  }

  void fail_with(const std::exception_ptr& mistake) {
    if (!mistake_) mistake_ = mistake;
    investigator_.abandon();
    stop();
  }

  // What has been found is still shrunk in full.
  void end_sequences() {
    crew_.dismiss();
    sequences_stop_.request();
    changed_.notify();
  }

  void stop() {
    stopped_at_ = stopped_at_.value_or(loop_.now());
    stop_.request();
    end_sequences();
  }

  void give_up_with(std::string trouble) {
    if (books_.result().trouble.empty()) books_.result().trouble = std::move(trouble);
    stop();
  }

  Task<> await_stop() {
    const Instant end = options_.duration ? loop_.now() + *options_.duration : Instant::max();
    co_await stop_.sleep_until(end);
    stop();
  }

  Task<> fuzz() {
    BOOST_SCOPE_EXIT_ALL(&) {
      over_ = true;
      stop();
    };
    co_await guarded(caretaker_.sweep());
    while (true) {
      co_await guarded(investigator_.work());
      crew_.reclaim_room();
      if (crew_.is_idle() && !investigator_.has_work() && (crew_.is_dismissed() || crew_.is_out_of_work()))
        break;
      if (!investigator_.has_work()) co_await changed_.wait();
    }
    stop();
    if (!executor_.link().is_down()) co_await caretaker_.sweep();
  }

  Task<bool> run_sequence(const std::function<void(bool)>& on_sleep) {
    std::optional<TestQueue::Test> planned = tests_ ? tests_->take() : std::nullopt;
    if (tests_ && !planned) co_return false;
    bool judged_nothing = true;
    try {
      const Duration time_left = options_.duration ? *options_.duration - books_.running_for() : 30s;
      const std::unique_ptr<StepSource> source =
          planned ? std::make_unique<PlannedSteps>(planned->steps) : search_.next_sequence(time_left);
      CountedSteps counted(*source, counters_);
      const SequenceOptions manner{.stop = &sequences_stop_, .on_sleep = on_sleep};
      Trace trace = co_await executor_.run(counted, manner);
      judged_nothing = trace.records.empty() || executor_.link().is_down();
      if (planned) {
        tests_->put_back(*planned, trace, counted.was_cut_short());
        crew_.expect_more_work();
      }
      take(std::move(trace));
    } catch (...) {
      fail_with(std::current_exception());
    }
    // Neither an outage nor a model with nothing to send may turn into a busy loop.
    if (judged_nothing) {
      const Duration pause = executor_.link().is_down() ? 200ms : 20ms;
      co_await sequences_stop_.sleep_until(loop_.now() + pause);
    }
    if (investigator_.has_work() || crew_.is_dismissed() || planned) changed_.notify();
    co_return true;
  }

  void take(Trace trace) {
    Result& result = books_.result();
    if (!trace.records.empty()) ++result.sequences;
    if (trace.failure || trace.ending == Trace::Ending::unclear) ++result.steps;
    if (trace.ending == Trace::Ending::unclear)
      books_.coverage().record_answer(trace, last_answer_of(executor_, trace));
    if (trace.ending == Trace::Ending::inconclusive) gaps_.take_inconclusive(trace);
    investigator_.take(std::move(trace));
    if (investigator_.has_failures_waiting()) crew_.hold();
    if (books_.casebook().cases().size() < most_cases) return;
    books_.note(
        fmt::format("The run stopped at {} findings; so many suggest a wrong model or config.", most_cases));
    stop();
  }

  std::size_t findings_wanted() const {
    const std::size_t found =
        casebook().closed_count() - std::min(findings_before_, casebook().closed_count());
    return options_.most_findings ? *options_.most_findings - std::min(found, *options_.most_findings)
                                  : SIZE_MAX;
  }

  bool should_end_sequence() {
    if (!spent_at_ && options_.most_requests && executor_.link().requests() >= *options_.most_requests) {
      spent_at_ = loop_.now();
      crew_.dismiss();
    }
    crew_.fill();
    return spent_at_ || crew_.must_clear_out() || (crew_.is_held() && findings_wanted() == 1);
  }

  void report(const Case& closed) {
    books_.publish();
    spdlog::debug("finding {}: {}", closed.finding->id, to_yaml_line(closed.finding->steps));
    if (options_.on_finding) options_.on_finding(*closed.finding);
    if (findings_wanted() > 0) return;
    investigator_.abandon();
    stop();
  }

  Task<> supervise() {
    Instant next_report = loop_.now();
    while (!over_) {
      if (stopped_at_) run_out_of_patience();
      if (spent_at_ && loop_.now() >= *spent_at_ + last_steps_within) end_sequences();
      if (loop_.now() >= next_report) {
        next_report = loop_.now() + 1s;
        books_.result().leftovers = caretaker_.leftover_count();
        books_.publish();
        if (options_.on_progress && books_.running_for() >= 1s) options_.on_progress(books_.result());
        crew_.fill();
        gaps_.watch_progress(crew_.has_sleepers() || crew_.is_held() || stopped_at_.has_value());
        give_up_if_hopeless();
      }
      const Instant wake = stopped_at_ ? loop_.now() + 100ms : next_report;
      co_await changed_.wait(wake);
    }
  }

  void run_out_of_patience() {
    const Duration since_stop = loop_.now() - *stopped_at_;
    const bool is_down = executor_.link().is_down();
    if (since_stop > (is_down ? 1s : shrinking_after_stop + 1s)) investigator_.abandon();
    if (since_stop > (is_down ? 1s : 60s)) executor_.give_up();
  }

  void give_up_if_hopeless() {
    const Link& link = executor_.link();
    const bool nothing_yet = books_.steps_of_this_run() == 0 && !crew_.has_sleepers();
    // A certificate may be put right during the night; a driver program that has died stays dead.
    if (link.is_down() && link.outages().back().is_unusable &&
        (nothing_yet || executor_.config().endpoint.scheme == Endpoint::Scheme::exec)) {
      give_up_with(link.outages().back().cause);
    }
    const bool is_only_slow = !link.is_down() && !gaps_.has_met_trouble() && link.answers() > 0;
    if (nothing_yet && !is_only_slow && books_.running_for() >= first_judgement_within)
      give_up_with(gaps_.why_nothing_was_judged());
    if (std::string why = caretaker_.why_overwhelmed(); !why.empty()) give_up_with(std::move(why));
  }

  void conclude() {
    books_.result().leftovers = caretaker_.leftover_count();
    if (mistake_) give_up_with("a reply showed a mistake in the model or the config");
    give_up_with(gaps_.why_too_little_was_judged());
    gaps_.write_notes();
    caretaker_.write_notes();
    if (tests_ && tests_->unjudged() > 0)
      give_up_with(
          fmt::format("{} of the plan's tests were not run, or could not be judged", tests_->unjudged()));
    for (const TimerId timer : search_.timers_too_long()) {
      const auto blames_it = [&](const Case& each) { return each.trial.signature.timer == timer; };
      if (books_.coverage().has_fired(timer) || std::ranges::any_of(books_.casebook().cases(), blames_it))
        continue;
      books_.note(fmt::format(
          "Not covered: '{}' ({}) does not fit in the run. Raise --for, or set clock.speed or clock.advance.",
          model_.timers[timer].name, model_line_of(model_.timers[timer].location).file));
    }
    drop_unwanted_cases();
    books_.publish_finally();
  }

  void drop_unwanted_cases() {
    std::list<Case>& cases = books_.casebook().cases();
    for (auto next = cases.begin(); findings_wanted() == 0 && next != cases.end();) {
      Case& each = *next++;
      if (each.closed) continue;
      books_.note(fmt::format("Also seen, but past --max-findings: {}.", each.finding->id));
      books_.casebook().drop(each);
    }
  }

  const Casebook& casebook() const { return books_.casebook(); }

  Executor& executor_;
  Loop& loop_;
  const Model& model_;
  CampaignOptions options_;
  Stop& stop_;
  Stop sequences_stop_;
  Bookkeeper books_;
  Gaps gaps_;
  Caretaker caretaker_;
  Search search_;
  Investigator investigator_;
  Crew crew_;
  CountedSteps::Counters counters_;
  Signal changed_;

  std::optional<TestQueue> tests_;
  std::size_t findings_before_ = 0;
  std::optional<Instant> spent_at_;  // when the requests ran out
  std::optional<Instant> stopped_at_;
  std::exception_ptr mistake_;
  bool over_ = false;
};

}  // namespace

Task<Result> run_campaign(Executor& executor, CampaignOptions options, Stop& stop) {
  Campaign campaign(executor, std::move(options), stop);
  co_return co_await campaign.run();
}

}  // namespace misstep
