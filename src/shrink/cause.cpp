#include <set>

#include "misstep/shrink/shrink.hpp"
#include "route.hpp"

namespace misstep {
namespace {

// A call that comes after a rival is, for the system, a plain call in the state that the rival left.
void follow_every_order(Navigator& navigator, NodeId node, const std::vector<Call>& calls, Step::Kind kind,
                        std::vector<Cause>& touched, std::set<NodeId>& ends) {
  constexpr std::size_t most_ends = 16;
  constexpr std::size_t most_permuted = 4;
  if (calls.empty() && ends.size() < most_ends) ends.insert(node);
  for (std::size_t first = 0; first < calls.size(); ++first) {
    const Edge edge = navigator.leg_of(node, calls[first]).edge;
    touched.push_back({kind, edge.item, {}});
    if (first > 0 && calls.size() > most_permuted) continue;
    std::vector<Call> rest = calls;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(first));
    follow_every_order(navigator, edge.to, rest, Step::Kind::call, touched, ends);
  }
}

}  // namespace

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

// Near the end, every order of a race is followed, and a broken-off call both ways. Replies have mostly
// settled what happened further back.
std::vector<Cause> items_touched(const Model& model, const Trial& trial) {
  constexpr std::size_t last_steps = 4;
  Navigator navigator(model);
  const Route route = navigator.route_of(trial.steps, trial.states);
  std::vector<Cause> touched;
  std::set<NodeId> possible;
  for (std::size_t index = 0; index < route.size(); ++index) {
    const Step& step = trial.steps[index];
    if (step.calls.size() == 1) touched.push_back({step.kind, route[index].edge.item, {}});
    if (index + last_steps < route.size()) possible.clear();
    if (possible.empty() && step.kind != Step::Kind::race && step.kind != Step::Kind::interrupt) continue;
    possible.insert(route[index].from);
    std::set<NodeId> next = step.kind == Step::Kind::interrupt ? possible : std::set<NodeId>();
    for (const NodeId node : possible) {
      const Step::Kind kind = node == route[index].from ? step.kind : Step::Kind::call;
      follow_every_order(navigator, node, step.calls, kind, touched, next);
    }
    possible = std::move(next);
  }
  return touched;
}

}  // namespace misstep
