#include "misstep/shrink/shrink.hpp"

#include <algorithm>
#include <cmath>

#include "arguments.hpp"
#include "inquiry.hpp"
#include "passes.hpp"
#include "waits.hpp"

namespace misstep {
namespace {

constexpr int most_repeats = 300;

// How often a candidate must pass before it is taken not to fail as often as these steps do.
int repeats_to_see(Gate::Tally tally) {
  constexpr double chance_to_miss = 0.01;
  // The first failure is why these steps were chosen, so it says nothing of their rate.
  const double runs = tally.runs - 1.0;
  const double measured = std::min(0.9, (tally.failures - 1.0) / runs);
  const double standard_error = std::sqrt(measured * (1 - measured) / runs);
  const double rate = std::max(measured - standard_error, measured * 2 / 3);
  return std::min(most_repeats, static_cast<int>(std::ceil(std::log(chance_to_miss) / std::log(1 - rate))));
}

class Shrinker {
 public:
  Shrinker(const Model& model, Trial original, Replay replay, ShrinkOptions options)
      : options_(std::move(options)),
        navigator_(model),
        gate_(model, std::move(original), std::move(replay), options_),
        inquiry_(navigator_, gate_, options_) {}

  Task<Shrunk> run() {
    constexpr int runs_for_a_rate = 32;
    if (depends_on_timing(gate_.best().steps)) gate_.set_repeats(3);
    // Explanations would take the passing of time for a count of steps, so a timer is ruled out first.
    const Candidates waiting = fails_only_on_the_way() ? waits_for_timers() : Candidates();
    co_await gate_.try_candidates(waiting);
    Gate::Tally tally;
    bool has_tried_safer_waits = false;
    while (true) {
      co_await improve();
      if (options_.clock_speed > 0 && !std::exchange(has_tried_safer_waits, true)) {
        const Candidates safer = with_safer_waits(gate_.best().steps, gate_.best().signature.kind);
        co_await gate_.prefer(safer);
      }
      const Steps improved = gate_.best().steps;
      tally = co_await confirm();
      if (tally.runs > 1 && tally.failures == tally.runs && gate_.best().steps == improved) break;
      if (co_await has_found_a_surer_wait()) {
        tally = co_await confirm();
        break;
      }
      tally = co_await gate_.measure(runs_for_a_rate);
      // A narrow race may be won once in a hundred tries, and is worth some patience.
      while (tally.failures < 3 && depends_on_timing(gate_.best().steps) && tally.runs < most_repeats) {
        const int runs = tally.runs;
        tally = co_await gate_.measure(runs + runs_for_a_rate);
        if (tally.runs == runs) break;
      }
      if (tally.failures < 2 || gate_.is_spent()) break;
      const int repeats = repeats_to_see(tally);
      if (repeats <= gate_.repeats() && gate_.best().steps == improved) break;
      gate_.set_repeats(std::max(repeats, gate_.repeats()));
    }
    if (tally.failures == 1) {  // these steps failed by a fluke, perhaps where longer ones always do
      const Candidates former = gate_.former_bests();
      co_await gate_.prefer(former);
      tally = co_await gate_.measure(2);
    }
    if (tally.failures == 1) tally = {0, tally.runs - 1};  // it never came back
    const Trial& best = gate_.best();
    co_return Shrunk{
        best.steps,        best.signature,
        tally.failures,    tally.runs,
        !gate_.is_spent(), cause(),
        leaves_original(), std::ranges::count(gate_.trials(), Trial::Result::passed, &Trial::result) > 0};
  }

 private:
  // Twice at the least. More runs tell a rare failure from a certain one, and side by side they take no
  // longer.
  Task<Gate::Tally> confirm() {
    constexpr int most_runs = 5;
    if (gate_.best().signature.kind == FaultKind::no_reply) co_return co_await gate_.measure(6);
    if (depends_on_timing(gate_.best().steps)) co_return co_await gate_.measure(16);
    Gate::Tally tally;
    for (int runs = std::min(most_runs, 1 + static_cast<int>(options_.width)); runs <= most_runs; ++runs) {
      tally = co_await gate_.measure(runs);
      if (runs == most_runs || tally.failures < tally.runs || !inquiry_.may_be_luck()) break;
    }
    co_return tally;
  }

  // Whether the failing cell has been seen to work, so that something on the way to it plays a part.
  bool fails_only_on_the_way() {
    const Explanation* verdict = likeliest();
    return is_plain(gate_.best().steps) && (verdict == nullptr || verdict->kind != Explanation::Kind::always);
  }

  // The best steps with a wait for the idle ones, where a timer of the model may have fired meanwhile.
  Candidates waits_for_timers() {
    const Trial& best = gate_.best();
    if (navigator_.model().timers.empty()) return {};
    return wait_instead(subject_of(best, navigator_.route_of(best.steps, best.states)));
  }

  Subject subject_of(const Trial& trial, const Route& route) {
    return {navigator_, trial.steps, route, true, true, scaled(trial.elapsed, options_.clock_speed)};
  }

  // Steps that fail only when they happen to be slow are better told with a wait, though that is no simpler.
  Task<bool> has_found_a_surer_wait() {
    const Steps steps = gate_.best().steps;
    Candidates waiting = waits_for_timers();
    if (waiting.empty() && !depends_on_timing(steps))
      waiting =
          with_delays_as_waits(subject_of(gate_.best(), navigator_.route_of(steps, gate_.best().states)));
    co_await gate_.prefer(waiting);
    co_return gate_.best().steps != steps;
  }

  // Explanations know nothing of time, and little of values.
  bool is_all_in_the_cells() const {
    const Model& model = navigator_.model();
    const auto has_arguments = [](const Step& step) { return !step.calls.front().arguments.empty(); };
    return model.timers.empty() && model.variables.empty() &&
           std::ranges::none_of(gate_.best().steps, has_arguments);
  }

  Task<> improve() {
    constexpr double little_doubt = 0.3;
    constexpr double much_doubt = 0.8;
    constexpr std::size_t boldest = 8;
    using Pass = Candidates (*)(const Subject&);
    static constexpr std::array<Pass, 11> passes{
        go_straight_there, wait_instead,  make_steps_plain, wait_among_idle_steps, cut_stretches,
        cut_cycles,        merge_amounts, move_steps_up,    simplify_settings,     lower_arguments_together,
        lower_arguments};
    for (bool improved = true; improved && !gate_.is_spent();) {
      const bool explains = is_plain(gate_.best().steps) && gate_.repeats() <= 3;
      double doubt = 1;
      if (explains) doubt = co_await inquiry_.run();
      const bool is_nearly_sure = doubt < little_doubt && is_all_in_the_cells();
      const Steps steps = gate_.best().steps;
      const Route route = navigator_.route_of(steps, gate_.best().states);
      const Subject subject{navigator_,
                            steps,
                            route,
                            gate_.is_loose(),
                            doubt < much_doubt,
                            scaled(gate_.best().elapsed, options_.clock_speed)};
      improved = false;
      for (const Pass pass : passes) {
        if (improved) break;
        Candidates candidates = with_longer_waits(pass(subject), gate_.best().signature.kind);
        if (is_nearly_sure) candidates.resize(std::min(boldest, candidates.size()));
        improved = co_await gate_.try_candidates(candidates);
      }
    }
  }

  const Explanation* likeliest() {
    const std::vector<Suspect>& suspects = inquiry_.lineup().suspects;
    return suspects.empty() ? nullptr : &suspects.front().explanation;
  }

  std::optional<Cause> cause() {
    const Explanation* verdict = likeliest();
    if (verdict != nullptr && verdict->astray && verdict->kind == Explanation::Kind::always &&
        verdict->target.trait == Act::Trait::item)
      return Cause{Step::Kind::call, static_cast<ItemId>(verdict->target.value), {}};
    return cause_of(navigator_.model(), gate_.best());
  }

  bool leaves_original() {
    const Trial& original = gate_.trials().front();
    if (options_.visibility.delayed || !is_plain(original.steps) || !is_plain(gate_.best().steps) ||
        original.signature == gate_.best().signature)
      return false;
    const Explanation* verdict = likeliest();
    return verdict == nullptr || verdict->kind == Explanation::Kind::always || !verdict->spared.empty();
  }

  ShrinkOptions options_;
  Navigator navigator_;
  Gate gate_;
  Inquiry inquiry_;
};

}  // namespace

Task<Shrunk> shrink(const Model& model, Trial original, Replay replay, ShrinkOptions options) {
  Shrinker shrinker(model, std::move(original), std::move(replay), std::move(options));
  co_return co_await shrinker.run();
}

}  // namespace misstep
