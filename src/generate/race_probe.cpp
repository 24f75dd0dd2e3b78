#include <algorithm>

#include "probe.hpp"

namespace misstep {
namespace {

// Races a transition against itself, then against each rival, then in crowds and staggered.
class RaceProbe final : public Probe {
 public:
  RaceProbe(Territory& territory, Duration time_left)
      : Probe(territory, time_left, territory.races, Step::Kind::race, 4) {
    aim();
  }

 private:
  bool applies_to(const Edge& edge) const override {
    return !edge.timer && territory_.abilities.events[edge.call.event].race;
  }

  // A call on another entity that the edge takes the last of something from.
  const Edge* loser_to(NodeId from, const Edge& edge) const {
    const auto loses = [&](const Edge* rival) {
      if (rival->effect != Effect::accept || rival->call.entity == edge.call.entity || !applies_to(*rival))
        return false;
      const Edge* afterwards = space().edge_of(edge.to, rival->call);
      return afterwards != nullptr && afterwards->effect == Effect::refuse;
    };
    const std::span<const Edge* const> moves = space().moves(from);
    const auto loser = std::ranges::find_if(moves, loses);
    return loser != moves.end() ? *loser : nullptr;
  }

  double appeal_of(NodeId from, const Edge& edge) const override {
    return loser_to(from, edge) != nullptr ? 4 : 1;
  }

  // The calls that are valid where the edge starts or where it ends, on any entity; its own event first.
  std::vector<Call> rivals_of(const Edge& edge) {
    std::vector<Call> rivals{edge.call};
    for (const NodeId from : {node(), edge.to}) {
      std::vector<const Edge*> calls = open_calls(from, true);
      std::ranges::rotate(calls, calls.begin() + static_cast<std::ptrdiff_t>(territory_.dice.below(
                                                     std::max<std::size_t>(1, calls.size()))));
      for (const Edge* rival : calls) {
        const auto is_like = [&](const Call& known) {
          return known.event == rival->call.event && known.entity == rival->call.entity;
        };
        if (may_race(*rival) && !is_avoided_after(edge, rival->call) &&
            !is_avoided_after(*rival, edge.call) && std::ranges::none_of(rivals, is_like))
          rivals.push_back(rival->call);
      }
    }
    std::ranges::sort(rivals.begin() + 1, rivals.end(), {}, [&](const Call& call) {
      return std::tuple(call.event != edge.call.event, call.entity, call.event);
    });
    return rivals;
  }

  bool is_avoided_after(const Edge& first, const Call& second) const {
    const Edge* then = space().edge_of(first.to, second);
    return then != nullptr && is_avoided(then->item, Step::Kind::call);
  }

  // A call that is avoided here would fail by itself.
  bool may_race(const Edge& edge) const {
    const Edge* here = space().edge_of(node(), edge.call);
    return applies_to(edge) &&
           (here == nullptr || may_take(node(), *here) || here->effect == Effect::refuse) &&
           (here == nullptr ||
            (!is_avoided(here->item, Step::Kind::call) && !is_avoided(here->item, Step::Kind::race)));
  }

  void plan(const Edge& first, std::uint32_t turn, const Situation& /*situation*/) override {
    Dice& dice = territory_.dice;
    std::vector<const Edge*> variants = open_calls(node(), true);
    std::erase_if(variants, [&](const Edge* edge) { return edge->item != first.item; });
    const Edge& edge = turn == 0 || variants.empty() ? first : *dice.one_of(variants);
    const std::vector<Call> rivals = rivals_of(edge);

    Step race{.kind = Step::Kind::race, .calls = {edge.call, rivals[turn % rivals.size()]}};
    const Edge* loser = turn > 0 ? loser_to(node(), edge) : nullptr;
    if (loser != nullptr && std::ranges::count(rivals, loser->call) > 0 && dice.chance(0.6))
      race.calls.back() = loser->call;
    if (turn >= rivals.size()) {
      const std::vector<const Edge*> any = open_calls(node(), false);
      while (race.calls.size() < 4 && dice.chance(0.3)) {
        const Edge* stranger = any.empty() || dice.chance(0.7) ? nullptr : dice.one_of(any);
        race.calls.push_back(stranger != nullptr && may_race(*stranger) ? stranger->call
                                                                        : dice.one_of(rivals));
      }
      if (dice.chance(0.1)) race.calls.assign(3, edge.call);
      if (dice.chance(0.5)) race.delay = moment_in(edge);
      if (dice.chance(0.3)) std::swap(race.calls[0], race.calls[1]);
    }
    if (territory_.abilities.one_call_per_actor) {
      race.calls.push_back(dice.one_of(rivals));
      keep_one_call_per_actor(race.calls);
    }
    if (race.calls.size() < 2) return;
    intend(std::move(race));
    if (!intend_aftermath(edge, turn) && !territory_.abilities.visibility.observes)
      intend_any_call();  // what the race left shows only in a reply
  }

  void keep_one_call_per_actor(std::vector<Call>& calls) const {
    std::set<std::size_t> actors;
    std::erase_if(calls, [&](const Call& call) {
      return !actors.insert(territory_.abilities.events[call.event].actor).second;
    });
  }
};

}  // namespace

std::unique_ptr<Probe> make_race_probe(Territory& territory, Duration time_left) {
  return std::make_unique<RaceProbe>(territory, time_left);
}

}  // namespace misstep
