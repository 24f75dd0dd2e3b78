#include <map>

#include "criteria.hpp"

namespace misstep {
namespace {

// The comparisons and truth values that a guard is built of.
void add_atoms(const Expression& guard, const Term& term,
               std::vector<std::pair<const Expression*, const Term*>>& atoms) {
  using enum Term::Kind;
  if (term.kind != logical_and && term.kind != logical_or && term.kind != logical_not) {
    atoms.emplace_back(&guard, &term);
    return;
  }
  for (const Term& operand : term.operands) add_atoms(guard, operand, atoms);
}

// How each condition in the guards of an arc's cell comes out: a column of the full decision table.
std::string combination_of(const Graph& graph, const Arc& arc) {
  if (arc.edge->timer) return {};
  const Model& model = graph.model();
  std::vector<std::pair<const Expression*, const Term*>> atoms;
  for (const TransitionId id : model.cell(graph.source(arc), arc.edge->call.event)) {
    for (const Condition& condition : model.transitions[id].guard) {
      if (condition.wanted) add_atoms(condition.test, condition.test.root(), atoms);
    }
  }
  const Configuration& configuration = graph.configuration(arc.from);
  const Call call = with_computed_arguments(model, configuration, arc.edge->call);
  const ModelScope scope(model, configuration, call.entity, call.arguments);
  std::string combination;
  for (const auto& [guard, term] : atoms) {
    try {
      combination += guard->evaluate(*term, scope) == Value(true) ? 'T' : 'F';
    } catch (const InputError&) {
      combination += '-';  // an earlier condition protects it, as in `n != 0 and 10 / n > 1`
    }
  }
  return combination;
}

bool has_behaviour(const Transition* refusal) {
  return refusal != nullptr &&
         (!refusal->outputs.empty() || !refusal->actions.empty() || refusal->to != refusal->from);
}

}  // namespace

void cover_states(const Graph& graph, Tests& tests) {
  Goals goals{.way_counts = std::vector<std::size_t>(graph.model().states.size())};
  goals.met_by = [&](const Walk& test) {
    return index_of(test.arcs.empty() ? graph.configuration(test.from).states.front()
                                      : graph.target(*test.arcs.back()));
  };
  for (const VertexId vertex : graph.nearest_first()) {
    for (const StateId state : graph.configuration(vertex).states)
      goals.offer(index_of(state), {.from = vertex});
  }
  cover(graph, goals, tests);
}

void cover_transitions(const Graph& graph, Tests& tests) {
  Goals goals{.way_counts = std::vector<std::size_t>(graph.model().transitions.size())};
  goals.met_by = [](const Walk& test) -> std::optional<std::size_t> {
    if (test.arcs.empty() || !test.arcs.back()->is_valid()) return std::nullopt;
    return index_of(test.arcs.back()->edge->item);
  };
  for (const VertexId vertex : graph.nearest_first()) {
    // Those that stay come first, so that a test tries them before it leaves.
    for (const bool stays : {true, false}) {
      for (const Arc& arc : graph.arcs(vertex)) {
        const bool its_turn = (graph.source(arc) == graph.target(arc)) == stays;
        if (arc.is_valid() && its_turn) goals.offer(index_of(arc.edge->item), {vertex, {&arc}});
      }
    }
  }
  cover(graph, goals, tests);
}

void cover_refusals(const Graph& graph, Refusals which, Tests& tests) {
  std::vector<bool> covered(item_count(graph.model()));
  for (const VertexId vertex : graph.nearest_first()) {
    for (const Arc& arc : graph.arcs(vertex)) {
      if (arc.is_valid() || covered[index_of(arc.edge->item)]) continue;
      if (which == Refusals::with_behaviour && !has_behaviour(transition_of(graph.model(), arc.edge->item)))
        continue;
      covered[index_of(arc.edge->item)] = true;
      Walk test = graph.access(vertex);
      test.arcs.push_back(&arc);
      tests.add(std::move(test));
    }
  }
}

std::size_t cover_expanded_rules(const Graph& graph, Tests& tests) {
  std::map<std::pair<ItemId, std::string>, std::size_t> columns;
  Goals goals;
  for (const VertexId vertex : graph.nearest_first()) {
    for (const std::span<const Arc> arcs : {graph.arcs(vertex), graph.variants(vertex)}) {
      for (const Arc& arc : arcs) {
        if (!arc.is_valid()) continue;
        const auto column = columns.try_emplace({arc.edge->item, combination_of(graph, arc)}, columns.size());
        goals.offer(column.first->second, {vertex, {&arc}});
      }
    }
    expect_plannable(graph.model(), goals.size());
  }
  goals.met_by = [&](const Walk& test) -> std::optional<std::size_t> {
    if (test.arcs.empty() || !test.arcs.back()->is_valid()) return std::nullopt;
    return columns.at({test.arcs.back()->edge->item, combination_of(graph, *test.arcs.back())});
  };
  cover(graph, goals, tests);
  return goals.size();
}

}  // namespace misstep
