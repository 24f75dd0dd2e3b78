#include <bit>

#include "probe.hpp"

namespace misstep {
namespace {

// Breaks a transition off in each way in turn, and then sends it again or sends something else.
class InterruptProbe final : public Probe {
 public:
  InterruptProbe(Territory& territory, Duration time_left)
      : Probe(territory, time_left, territory.interrupts, Step::Kind::interrupt, 1) {
    aim();
  }

 private:
  bool applies_to(const Edge& edge) const override {
    return !edge.timer && territory_.abilities.events[edge.call.event].interrupt;
  }

  Interrupt way_for(std::uint32_t turn) const {
    if (!territory_.abilities.may_disconnect) return Interrupt::stalled;
    // A restart disturbs every other sequence, so it grows rarer as the run goes on.
    if (territory_.abilities.may_restart && turn >= 2 && std::has_single_bit(turn)) return Interrupt::restart;
    if (turn % 8 == 3) return Interrupt::stalled;
    return turn % 4 == 1 ? Interrupt::half_sent : Interrupt::abandoned;
  }

  // Later turns take other arguments too, also those that are refused: a refusal can hold a lock as well.
  Edge variant_of(const Edge& edge, std::uint32_t turn) {
    Dice& dice = territory_.dice;
    if (turn < 4) return edge;
    const bool is_refused = dice.chance(0.2);
    std::vector<const Edge*> variants = open_calls(node(), false);
    std::erase_if(variants, [&](const Edge* other) {
      if (!is_refused) return other->item != edge.item;
      return other->effect != Effect::refuse || !applies_to(*other) ||
             is_avoided(other->item, Step::Kind::interrupt);
    });
    return variants.empty() ? edge : *dice.one_of(variants);
  }

  void plan(const Edge& target, std::uint32_t turn, const Situation& /*situation*/) override {
    using namespace std::chrono_literals;
    Dice& dice = territory_.dice;
    const Edge edge = variant_of(target, turn);
    Step step{.kind = Step::Kind::interrupt, .calls = {edge.call}, .interrupt = way_for(turn)};
    if (step.interrupt == Interrupt::stalled) {
      step.delay = turn % 64 == 27 ? 2s : 100ms;
    } else if (step.interrupt != Interrupt::half_sent && turn > 0) {
      step.delay = moment_in(edge);
    }
    step.reset = step.interrupt == Interrupt::abandoned && turn > 0 && dice.chance(0.5);
    intend(std::move(step));
    if (intend_aftermath(edge, turn)) return;
    // A client's usual answer to a broken request is to send it again.
    const Edge* again = space().edge_of(edge.to, edge.call);
    const bool may_retry = again != nullptr && !is_avoided(again->item, Step::Kind::call);
    if (may_retry && (turn < 2 || dice.chance(0.5))) intend(Step::of(edge.call));
    intend_any_call();
    if (dice.chance(0.3)) intend_any_call();
  }
};

}  // namespace

std::unique_ptr<Probe> make_interrupt_probe(Territory& territory, Duration time_left) {
  return std::make_unique<InterruptProbe>(territory, time_left);
}

}  // namespace misstep
