#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/model/state_groups.hpp"
#include "misstep/plan/review.hpp"

namespace misstep {
namespace {

// In states and transitions looked at.
constexpr std::size_t most_refining_work = 20'000'000;
constexpr std::size_t most_named_states = 6;

// All that is written in a transition, apart from where it leads.
std::string face_of(const Transition& transition) {
  std::string face = fmt::format("{} {}", static_cast<int>(transition.effect),
                                 transition.event ? static_cast<long>(*transition.event) : -1);
  for (const Condition& condition : transition.guard) face += fmt::format(" [{}]", condition.test.text());
  for (const Assignment& action : transition.actions) face += fmt::format(" ={}", action.value.text());
  for (const Template& output : transition.outputs) face += " /" + output.text;
  return face;
}

// Nothing where the work allowed is not enough.
std::optional<StateGroups> equivalent_groups(const Model& model, const StateGroups& looks) {
  std::map<std::string, std::uint32_t> numbers;
  Indexed<StateId, std::vector<std::pair<std::uint32_t, StateId>>> moves(model.states.size());
  for (const Transition& transition : model.transitions) {
    if (transition.effect == Effect::refuse && transition.to == transition.from && transition.outputs.empty())
      continue;
    moves[transition.from].emplace_back(
        numbers.try_emplace(face_of(transition), numbers.size()).first->second, transition.to);
  }
  const auto behaviour_of = [&](StateId state, const StateGroups& groups) {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> behaviour;
    for (const auto& [face, to] : moves[state]) behaviour.emplace_back(face, groups[to]);
    std::ranges::sort(behaviour);
    return behaviour;
  };
  const std::size_t work_of_a_round =
      std::max<std::size_t>(1, model.transitions.size() + model.states.size());
  return refined(looks, (most_refining_work + work_of_a_round - 1) / work_of_a_round, behaviour_of);
}

}  // namespace

std::vector<Problem> review_look_alikes(const Model& model, const StateGroups& looks) {
  const std::optional<StateGroups> groups = equivalent_groups(model, looks);
  if (!groups) return {};
  std::map<std::uint32_t, std::vector<StateId>> members;
  for (const StateId state : model.states.ids()) members[(*groups)[state]].push_back(state);
  std::vector<Problem> problems;
  for (const std::vector<StateId>& states : members | std::views::values) {
    if (states.size() < 2) continue;
    std::vector<std::string> names;
    for (const StateId state : states | std::views::take(most_named_states)) {
      names.push_back("'" + model.states[state].name + "'");
    }
    if (states.size() > names.size()) names.push_back(fmt::format("{} more", states.size() - names.size()));
    problems.push_back({"look-alike",
                        {Severity::warning, model.states[states[1]].location,
                         fmt::format("the config cannot tell these states apart: {}", joined(names, ", ")),
                         "a move to the wrong one would pass; read the state, with 'read' or 'observe'"}});
  }
  return problems;
}

}  // namespace misstep
