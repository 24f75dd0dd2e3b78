#include <algorithm>

#include "probe.hpp"

namespace misstep {
namespace {

// Looks just before and just after a deadline: first undisturbed, then with each event of the state sent
// half-way there, or at its very edge. Where that event stops the timer, it waits to see that it has.
class TimerProbe final : public Probe {
 public:
  TimerProbe(Territory& territory, Duration time_left)
      : Probe(territory, time_left, territory.waits, Step::Kind::wait, 1) {
    aim();
  }

 private:
  bool applies_to(const Edge& edge) const override { return edge.timer.has_value(); }

  // A timer of no length cannot be disturbed. Those of other entities may be, by mistake.
  double appeal_of(NodeId from, const Edge& edge) const override {
    if (space().step_of(from, edge).delay == Duration::zero()) return 0;
    const auto is_of_another = [&](const Edge* other) {
      return other->timer && other->call.entity != edge.call.entity;
    };
    return std::ranges::any_of(space().moves(from), is_of_another) ? 2 : 1;
  }

  void plan(const Edge& edge, std::uint32_t turn, const Situation& situation) override {
    const RunningTimer* timer = find_timer(situation, edge);
    if (timer == nullptr) return;
    timer_ = edge;
    from_ = node();
    std::vector<const Edge*> calls = open_calls(node(), false);
    std::ranges::stable_partition(calls, [](const Edge* call) { return call->effect == Effect::accept; });
    if (turn % (calls.size() + 1) == 0) return intend_both_sides();

    const Edge& call = *calls[turn % (calls.size() + 1) - 1];
    const std::size_t lap = turn / (calls.size() + 1);
    const Duration length = space().step_of(node(), edge).delay;
    // What may fire at any moment is disturbed at once, the first time round.
    const bool is_exact = territory_.model.timers[*edge.timer].kind == Timer::Kind::after;
    const double part = lap == 0 ? (is_exact ? 0.5 : 0) : lap % 3 == 1 ? 1 : territory_.dice.fraction();
    // The second heartbeat may not do what the first does.
    if (lap > 0 && call.to == node() && territory_.dice.chance(0.4)) intend(Step::of(call.call));
    const Duration pause = rounded_down(scaled(std::min(length, timer->latest), part));
    if (pause > Duration::zero()) intend(Step::wait(pause));
    intend(Step::of(call.call));
    const Duration rest = wait_past(*timer) - pause;
    intend([this, rest, comes_back = lap % 2 == 1 || territory_.dice.chance(0.2)](const Situation& now) {
      after_disturbing(rest, comes_back, now);
      return std::optional<Step>();
    });
  }

  void after_disturbing(Duration rest, bool comes_back, const Situation& situation) {
    if (find_timer(situation, timer_) != nullptr) return intend_both_sides();
    const Path way_back =
        way_to(node(), [&](NodeId /*from*/, const Edge& edge) { return edge.timer == timer_.timer; });
    if (!comes_back || way_back.empty() ||
        std::ranges::count(way_back, std::optional<TimerId>(), &Edge::timer) + 1 < std::ssize(way_back)) {
      intend(Step::wait(rounded_up(rest)));
      if (!territory_.abilities.visibility.observes) intend_any_call();
      return;
    }
    // The old timer, if it was not cancelled, now fires before the new one may.
    for (const Edge* edge : std::span(way_back).first(way_back.size() - 1)) intend(Step::of(edge->call));
    intend_both_sides();
  }

  void intend_both_sides() {
    intend([this](const Situation& situation) -> std::optional<Step> {
      const RunningTimer* timer = find_timer(situation, timer_);
      if (timer == nullptr) return std::nullopt;
      const Abilities& abilities = territory_.abilities;
      const Duration reading =
          abilities.test_clock ? Duration(1) : scaled(territory_.usual_latency, 3 * abilities.clock_speed);
      const Duration before =
          rounded_down(scaled(timer->earliest, abilities.test_clock ? 1 : 0.93) - reading);
      return before > Duration::zero() ? std::optional(Step::wait(before)) : std::nullopt;
    });
    intend_look(true);
    intend([this](const Situation& situation) {
      const RunningTimer* timer = find_timer(situation, timer_);
      return timer != nullptr ? std::optional(Step::wait(wait_past(*timer))) : std::nullopt;
    });
    intend_look(false);
  }

  // Without a read, only an event can show whether the timer has fired.
  void intend_look(bool before) {
    const Visibility& visibility = territory_.abilities.visibility;
    if (visibility.observes && !visibility.delayed) return;
    if (before && territory_.dice.chance(0.5)) return;  // the event may well stop the timer
    const Path test =
        telling_apart(space(), visibility, before ? from_ : timer_.to, before ? timer_.to : from_);
    if (std::ranges::any_of(test, [&](const Edge* edge) { return is_avoided(edge->item, Step::Kind::call); }))
      return;
    for (const Edge* edge : test) intend(Step::of(edge->call));
  }

  Edge timer_;
  NodeId from_{};
};

}  // namespace

std::unique_ptr<Probe> make_timer_probe(Territory& territory, Duration time_left) {
  return std::make_unique<TimerProbe>(territory, time_left);
}

}  // namespace misstep
