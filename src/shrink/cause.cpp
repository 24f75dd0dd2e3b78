#include "misstep/shrink/shrink.hpp"
#include "route.hpp"

namespace misstep {

std::optional<Cause> cause_of(const Model& model, const Trial& trial) {
  if (trial.steps.empty()) return std::nullopt;
  Navigator navigator(model);
  const Route route = navigator.route_of(trial.steps, trial.states);
  const bool harmful =
      trial.signature.kind == FaultKind::no_reply || trial.signature.kind == FaultKind::stuck;
  for (std::size_t index = route.size(); index-- > 0;) {
    const Step::Kind kind = trial.steps[index].kind;
    if (kind == Step::Kind::race || kind == Step::Kind::interrupt)
      return Cause{kind, route[index].edge.item, {}, harmful};
  }
  if (trial.steps.back().kind == Step::Kind::wait || trial.signature.timer) return std::nullopt;

  Cause cause{Step::Kind::call, route.back().edge.item, {}, harmful};
  const std::vector<Steps> direct = navigator.ways_through(route.front().from, cause.item, 1);
  if (!direct.empty() && direct.front().size() >= route.size()) return cause;
  for (const Leg& leg : std::span(route).first(route.size() - 1)) {
    if (index_of(leg.edge.item) < item_count(model)) cause.lead_up.push_back(leg.edge.item);
  }
  return cause;
}

std::vector<Cause> items_touched(const Model& model, const Trial& trial) {
  Navigator navigator(model);
  const Route route = navigator.route_of(trial.steps, trial.states);
  std::vector<Cause> touched;
  for (std::size_t index = 0; index < route.size(); ++index) {
    const Step& step = trial.steps[index];
    for (const Call& call : step.calls) {
      const Edge edge =
          step.calls.size() == 1 ? route[index].edge : navigator.leg_of(route[index].from, call).edge;
      touched.push_back({step.kind, edge.item, {}});
      for (const Call& rival : step.calls) {  // which may have come second
        if (&rival != &call)
          touched.push_back({Step::Kind::call, navigator.leg_of(edge.to, rival).edge.item, {}});
      }
    }
  }
  return touched;
}

}  // namespace misstep
