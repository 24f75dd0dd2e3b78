#include "misstep/plan/review.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "graph.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_examples = 8;

// The transition's own target, and where it may be once a slow or broken-off call is over.
std::vector<StateId> targets_of(const Transition& transition) {
  std::vector<StateId> targets{transition.to};
  for (const Transition& later : transition.then) targets.push_back(later.to);
  for (const Transition& broken : transition.interrupted) targets.push_back(broken.to);
  return targets;
}

bool same_outcome(const Transition& left, const Transition& right) {
  const auto value_text = [](const Assignment& action) {
    return std::pair(action.variable, action.value.text());
  };
  return left.effect == right.effect && left.to == right.to &&
         std::ranges::equal(left.outputs, right.outputs, {}, &Template::text, &Template::text) &&
         std::ranges::equal(left.actions, right.actions, {}, value_text, value_text);
}

class Reviewer {
 public:
  explicit Reviewer(const Model& model) : model_(model), reached_(model.states.size(), false) {}

  std::vector<Problem> problems() && {
    Indexed<StateId, std::vector<StateId>> next(model_.states.size());
    for (const Transition& transition : model_.transitions) {
      std::ranges::copy(targets_of(transition), std::back_inserter(next[transition.from]));
    }
    review_reach(next);
    review_dead_ends(next);
    review_events();
    const auto is_guarded = [](const Transition& transition) { return !transition.guard.empty(); };
    const auto races = [](const State& state) { return state.timers.size() > 1; };
    if (std::ranges::any_of(model_.transitions, is_guarded) || std::ranges::any_of(model_.states, races) ||
        !model_.variables.empty()) {
      review_guards(Graph(model_));
    }
    review_questions();
    return std::move(problems_);
  }

 private:
  // A cell that many states inherit is one thing to mend, and so is reported once.
  void report(const std::string& kind, Severity severity, const Location& location, std::string message,
              std::string hint = {}, const std::string& subject = {}) {
    if (!reported_.emplace(kind, location.line, location.column, subject).second) return;
    problems_.push_back({kind, {severity, location, std::move(message), std::move(hint)}});
  }

  void review_reach(const Indexed<StateId, std::vector<StateId>>& next) {
    std::vector<StateId> open = model_.starts;
    while (!open.empty()) {
      const StateId state = open.back();
      open.pop_back();
      if (reached_[state]) continue;
      reached_[state] = true;
      std::ranges::copy(next[state], std::back_inserter(open));
    }
    for (const StateId id : model_.states.ids()) {
      const State& state = model_.states[id];
      if (reached_[id]) continue;
      report("unreachable", Severity::warning, state.location,
             fmt::format("'{}' cannot be reached from '{}', so it will not be tested", state.name,
                         model_.states[model_.starts.front()].name),
             "add the transition that leads to it, or check where the model starts", state.name);
    }
  }

  void review_dead_ends(const Indexed<StateId, std::vector<StateId>>& next) {
    for (const StateId id : model_.states.ids()) {
      if (model_.states.size() == 1 || std::ranges::any_of(next[id], [&](StateId to) { return to != id; }))
        continue;
      const State& state = model_.states[id];
      report("dead-end", Severity::note, state.location, fmt::format("'{}' has no way out", state.name), {},
             state.name);
    }
  }

  void review_events() {
    Indexed<EventId, bool> valid(model_.events.size(), model_.states.empty());
    for (const Transition& transition : model_.transitions) {
      if (transition.event && transition.effect == Effect::accept) valid[*transition.event] = true;
    }
    for (const EventId id : model_.events.ids()) {
      const Event& event = model_.events[id];
      if (valid[id]) continue;
      report("valid-nowhere", Severity::warning, event.location,
             fmt::format("'{}' is valid in no state", event.name), {}, event.name);
    }
  }

  void review_questions() {
    for (const Transition& transition : model_.transitions) {
      if (transition.effect != Effect::unclear) continue;
      report("unclear", Severity::warning, transition.location,
             fmt::format("nobody knows yet what {} does in '{}'",
                         transition.event ? "'" + model_.events[*transition.event].name + "'" : "this timer",
                         model_.states[transition.from].name),
             transition.note);
    }
  }

  void review_guards(const Graph& graph) {
    std::vector<bool> taken(item_count(model_));
    Indexed<StateId, bool> entered(model_.states.size(), false);
    for (const VertexId vertex : graph.nearest_first()) {
      for (const StateId state : graph.configuration(vertex).states) entered[state] = true;
      std::vector<const Arc*> arcs;
      for (const Arc& arc : graph.arcs(vertex)) arcs.push_back(&arc);
      for (const Arc& arc : graph.variants(vertex)) arcs.push_back(&arc);
      std::ranges::sort(arcs, {}, &Arc::edge);  // the outcomes of one call are then side by side
      for (std::size_t index = 0; index < arcs.size(); ++index) {
        taken[index_of(arcs[index]->edge->item)] = true;
        review_gap(graph, *arcs[index]);
        if (index > 0) review_overlap(graph, *arcs[index - 1], *arcs[index]);
      }
    }
    report_gaps();
    review_untaken(graph, taken, entered);
    for (const Diagnostic& fault : graph.faults()) {
      report("cannot-evaluate", Severity::warning, fault.location, "in some sequence: " + fault.message,
             fault.hint);
    }
  }

  // "refund(amount: 101) with charged = 100"
  std::string example(const Graph& graph, const Arc& arc) const {
    const Call& call = arc.edge->call;
    std::vector<std::string> values;
    for (const VariableId variable : model_.variables.ids()) {
      const Value& value = graph.configuration(arc.from).values[position_of(model_, call.entity, variable)];
      values.push_back(fmt::format("{} = {}", model_.variables[variable].name, to_text(value)));
    }
    const std::string input = arc.edge->timer ? model_.timers[*arc.edge->timer].name : describe(model_, call);
    return values.empty() ? input : input + " with " + joined(values, ", ");
  }

  // One guard alone is the usual way to say "otherwise refused"; several suggest a list meant to be complete.
  void review_gap(const Graph& graph, const Arc& arc) {
    if (transition_of(model_, arc.edge->item) != nullptr) return;
    const std::span<const TransitionId> cell = model_.cell(graph.source(arc), arc.edge->call.event);
    if (cell.size() < 2) return;
    std::vector<std::string>& examples = gaps_[cell.front()];
    if (examples.size() < (is_decision_table() ? most_examples : 1)) examples.push_back(example(graph, arc));
  }

  bool is_decision_table() const { return model_.states.size() == 1 && model_.variables.empty(); }

  void report_gaps() {
    for (const auto& [first, examples] : gaps_) {
      const Transition& transition = model_.transitions[first];
      if (is_decision_table()) {
        report("gap", Severity::warning, transition.location, "no rule covers " + joined(examples, "; "),
               "add the missing rules; as it stands the system must refuse these");
      } else {
        report("gap", Severity::note, transition.location,
               fmt::format("in '{}' no guard holds for {}, which must therefore be refused",
                           model_.states[transition.from].name, examples.front()),
               "if that is meant, add {if: else, refuse: true}");
      }
    }
  }

  void review_overlap(const Graph& graph, const Arc& one, const Arc& other) {
    const Transition* first = transition_of(model_, one.edge->item);
    const Transition* second = transition_of(model_, other.edge->item);
    if (first == nullptr || second == nullptr || first == second || first->guard.empty() ||
        second->guard.empty())
      return;
    if (one.edge->timer != other.edge->timer || one.edge->call != other.edge->call) return;
    if (!overlaps_.emplace(first, second).second) return;
    const std::string both = fmt::format("this guard and the one at {}:{} both hold for {}",
                                         first->location.line, first->location.column, example(graph, one));
    if (same_outcome(*first, *second)) {
      report("overlap", Severity::note, second->location, both + ", with the same outcome");
    } else {
      report("overlap", Severity::warning, second->location, both + ", and their outcomes conflict",
             "either outcome will pass; if only one is right, narrow a guard");
    }
  }

  void review_untaken(const Graph& graph, const std::vector<bool>& taken,
                      const Indexed<StateId, bool>& entered) {
    std::set<std::pair<int, int>> taken_somewhere;
    for (const Transition& transition : model_.transitions) {
      if (!taken[index_of(item_of(model_, transition))]) continue;
      taken_somewhere.emplace(transition.location.line, transition.location.column);
    }
    for (const Transition& transition : model_.transitions) {
      if (!entered[transition.from] || transition.effect == Effect::skip) continue;
      if (taken_somewhere.contains({transition.location.line, transition.location.column})) continue;
      if (transition.event && transition.guard.empty()) continue;
      const std::string what = transition.guard.empty() ? "this timer fires" : "this guard holds";
      if (graph.is_complete()) {
        report("never-holds", Severity::warning, transition.location,
               "no sequence was found in which " + what,
               transition.guard.empty()
                   ? "another timer leaves the state first"
                   : "check it against the arguments' ranges, the other guards and the actions");
      } else {
        report("never-holds", Severity::note, transition.location,
               fmt::format("in none of the {} configurations nearest the start {}",
                           graph.nearest_first().size(), what));
      }
    }
  }

  const Model& model_;
  Indexed<StateId, bool> reached_;
  std::vector<Problem> problems_;
  std::set<std::tuple<std::string, int, int, std::string>> reported_;
  std::map<TransitionId, std::vector<std::string>> gaps_;
  std::set<std::pair<const Transition*, const Transition*>> overlaps_;
};

}  // namespace

std::vector<Problem> review(const Model& model) {
  return Reviewer(model).problems();
}

}  // namespace misstep
