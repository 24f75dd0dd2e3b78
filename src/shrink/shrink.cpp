#include "misstep/shrink/shrink.hpp"

#include <algorithm>
#include <cmath>

#include "inquiry.hpp"
#include "passes.hpp"

namespace misstep {
namespace {

class Shrinker {
 public:
  Shrinker(const Model& model, Trial original, Replay replay, ShrinkOptions options)
      : options_(std::move(options)),
        navigator_(model),
        gate_(std::move(original), std::move(replay), options_),
        inquiry_(navigator_, gate_, options_) {}

  Task<Shrunk> run() {
    constexpr int runs_for_a_rate = 32;
    constexpr int most_repeats = 300;
    constexpr double chance_to_miss = 0.01;
    if (depends_on_timing(gate_.best().steps)) gate_.set_repeats(3);
    Gate::Tally tally;
    bool has_tried_safer_waits = false;
    while (true) {
      co_await improve();
      if (options_.clock_speed > 0 && !std::exchange(has_tried_safer_waits, true)) {
        const Candidates safer = with_safer_waits(gate_.best().steps, gate_.best().signature.kind);
        co_await gate_.prefer(safer);
      }
      const Steps improved = gate_.best().steps;
      tally = co_await gate_.measure(runs_to_confirm());
      if (tally.failures == tally.runs && gate_.best().steps == improved) break;
      if (co_await has_found_a_surer_wait()) {
        tally = co_await gate_.measure(runs_to_confirm());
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
      // The first failure is why these steps were chosen, so it says nothing of their rate.
      const double rate = std::min(0.9, (tally.failures - 1.0) / (tally.runs - 1.0));
      const int repeats =
          std::min(most_repeats, static_cast<int>(std::ceil(std::log(chance_to_miss) / std::log(1 - rate))));
      if (repeats <= gate_.repeats() && gate_.best().steps == improved) break;
      gate_.set_repeats(std::max(repeats, gate_.repeats()));
    }
    if (tally.failures == 1) tally = {0, tally.runs - 1};  // it never came back
    const Trial& best = gate_.best();
    co_return Shrunk{best.steps, best.signature, tally.failures, tally.runs, !gate_.is_spent(), cause()};
  }

 private:
  // Twice at the least. More runs tell a rare failure from a certain one, and side by side they take no
  // longer.
  int runs_to_confirm() {
    constexpr double far_fetched = 0.005;
    if (gate_.best().signature.kind == FaultKind::no_reply) return 6;
    if (depends_on_timing(gate_.best().steps)) return 16;
    // Where no likely explanation fits what was seen, chance may be the explanation.
    const Explanation* verdict = inquiry_.verdict();
    if (verdict == nullptr || verdict->weight < far_fetched) return 5;
    return 1 + static_cast<int>(std::min<std::size_t>(options_.width, 4));
  }

  // Steps that fail only when they happen to be slow are better told with a wait, though that is no simpler.
  Task<bool> has_found_a_surer_wait() {
    const Steps steps = gate_.best().steps;
    if (navigator_.model().timers.empty()) co_return false;
    const Route route = navigator_.route_of(steps, gate_.best().states);
    const Subject subject{navigator_, steps, route,
                          true,       true,  scaled(gate_.best().elapsed, options_.clock_speed)};
    const Candidates waiting = wait_instead(subject);
    co_await gate_.prefer(waiting);
    co_return gate_.best().steps != steps;
  }

  Task<> improve() {
    using Pass = Candidates (*)(const Subject&);
    static constexpr std::array<Pass, 8> passes{go_straight_there, wait_instead,   make_steps_plain,
                                                cut_stretches,     cut_cycles,     move_steps_up,
                                                simplify_settings, lower_arguments};
    for (bool improved = true; improved && !gate_.is_spent();) {
      const bool explains = is_plain(gate_.best().steps) && gate_.repeats() <= 3;
      if (explains) co_await inquiry_.run();
      const Steps steps = gate_.best().steps;
      const Route route = navigator_.route_of(steps, gate_.best().states);
      const Subject subject{navigator_,
                            steps,
                            route,
                            gate_.is_loose(),
                            explains && inquiry_.verdict() != nullptr,
                            scaled(gate_.best().elapsed, options_.clock_speed)};
      improved = false;
      for (const Pass pass : passes) {
        if (improved) break;
        const Candidates candidates = with_longer_waits(pass(subject), gate_.best().signature.kind);
        improved = co_await gate_.try_candidates(candidates);
      }
    }
  }

  std::optional<Cause> cause() {
    const Explanation* verdict = is_plain(gate_.best().steps) ? inquiry_.verdict() : nullptr;
    if (verdict != nullptr && verdict->kind == Explanation::Kind::wrong_target)
      return Cause{Step::Kind::call, verdict->items.front(), {}};
    return cause_of(navigator_.model(), gate_.best());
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
