#include "misstep/plan/plan.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "criteria.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

using CriterionKind = Criterion::Kind;

std::string cell_name(const Model& model, ItemId item) {
  const Transition* transition = transition_of(model, item);
  if (transition == nullptr) {
    const std::size_t cell = cell_of_item(model, item);
    return model.states[static_cast<StateId>(cell / model.events.size())].name + "/" +
           model.events[static_cast<EventId>(cell % model.events.size())].name;
  }
  const auto id = static_cast<TransitionId>(item);
  const State& state = model.states[transition->from];
  const auto name = [&](const std::string& trigger, std::span<const TransitionId> cell) {
    const auto number = std::ranges::find(cell, id) - cell.begin() + 1;
    return state.name + "/" + trigger + (cell.size() > 1 ? fmt::format("#{}", number) : "");
  };
  if (const auto event = transition->event)
    return name(model.events[*event].name, model.cell(transition->from, *event));
  const auto timer = std::ranges::find_if(state.timers, [&](const StateTimer& running) {
    return std::ranges::count(running.alternatives, id) > 0;
  });
  return name(model.timers[timer->timer].name, timer->alternatives);
}

std::vector<Value> outputs_of(const Graph& graph, const Arc& arc) {
  const Transition* transition = transition_of(graph.model(), arc.edge->item);
  if (transition == nullptr || transition->outputs.empty() || arc.edge->timer) return {};
  const Configuration& from = graph.configuration(arc.from);
  const Call call = with_computed_arguments(graph.model(), from, arc.edge->call);
  std::vector<Successor> ways = successors(graph.model(), from, call);
  return std::move(std::ranges::find(ways, transition, &Successor::transition)->outputs);
}

void write_out(const Graph& graph, const Tests& tests, Plan& plan) {
  for (const Walk& walk : tests.walks()) {
    Steps& steps = plan.sequences.emplace_back();
    std::vector<Expectation>& expectations = plan.expectations.emplace_back();
    for (const Arc* arc : walk.arcs) {
      steps.push_back(arc->edge->timer ? Step::wait(arc->wait) : Step::of(arc->edge->call));
      expectations.push_back({cell_name(graph.model(), arc->edge->item), graph.source(*arc),
                              graph.target(*arc), arc->edge->effect, outputs_of(graph, *arc), arc->certain});
    }
  }
}

void tally_states(const Graph& graph, Plan& plan) {
  const Model& model = graph.model();
  Indexed<StateId, bool> reached(model.states.size(), false);
  for (const VertexId vertex : graph.nearest_first()) {
    for (const StateId state : graph.configuration(vertex).states) reached[state] = true;
  }
  plan.items = model.states.size();
  for (const StateId state : model.states.ids()) {
    if (!reached[state]) plan.missed.push_back(model.states[state].name);
  }
}

void tally_cells(const Model& model, const Tests& tests, bool with_invalid, Plan& plan) {
  std::vector<bool> covered(item_count(model));
  for (const Walk& walk : tests.walks()) {
    for (const Arc* arc : walk.arcs) {
      covered[index_of(arc->edge->item)] = true;
      const Transition* spelled_out = arc->is_valid() ? nullptr : transition_of(model, arc->edge->item);
      if (spelled_out != nullptr && spelled_out->event) {
        covered[index_of(refusal_item(model, spelled_out->from, *spelled_out->event))] = true;
      }
    }
  }
  const auto tally = [&](ItemId item) {
    ++plan.items;
    if (!covered[index_of(item)]) plan.missed.push_back(cell_name(model, item));
  };
  for (const Transition& transition : model.transitions) {
    if (transition.effect == Effect::accept) tally(item_of(model, transition));
  }
  if (!with_invalid) return;
  for (const StateId state : model.states.ids()) {
    for (const EventId event : model.events.ids()) {
      if (kind_of_cell(model, state, event) == CellKind::invalid) tally(refusal_item(model, state, event));
    }
  }
}

Tests tests_for(const Graph& graph, const Criterion& criterion, Plan& plan) {
  const CriterionKind kind = criterion.kind;
  Tests tests(graph.model());
  switch (kind) {
    case CriterionKind::states:
      cover_states(graph, tests);
      tally_states(graph, plan);
      break;
    case CriterionKind::salesman:
      tests = salesman_tour(graph);
      tally_states(graph, plan);
      break;
    case CriterionKind::postman:
      tests = postman_tour(graph);
      tally_cells(graph.model(), tests, false, plan);
      break;
    case CriterionKind::valid:
    case CriterionKind::all:
      cover_transitions(graph, tests);
      cover_refusals(graph, kind == CriterionKind::all ? Refusals::all : Refusals::with_behaviour, tests);
      tally_cells(graph.model(), tests, kind == CriterionKind::all, plan);
      break;
    case CriterionKind::switches:
    case CriterionKind::round_trip:
      plan.items = kind == CriterionKind::switches ? cover_switches(graph, criterion.switches, tests)
                                                   : cover_round_trips(graph, tests);
      cover_transitions(graph, tests);  // those that lie on no chain or loop
      break;
    case CriterionKind::w:
      plan.items = cover_by_w_method(graph, tests);
      break;
    case CriterionKind::rules_expanded:
      plan.items = cover_expanded_rules(graph, tests);
      break;
  }
  return tests;
}

std::string expected_text(const Step& step, const Expectation& expectation) {
  std::vector<std::string> outputs;
  outputs.reserve(expectation.outputs.size());
  for (const Value& output : expectation.outputs) outputs.push_back(to_text(output));
  std::string text = step.kind == Step::Kind::wait ? "timer fires" : "accepted";
  if (expectation.effect == Effect::refuse) text = "refused";
  if (expectation.effect == Effect::unclear) text = "not specified";
  if (!outputs.empty()) text += ": " + joined(outputs, " or ");
  return expectation.certain ? text : text + " (one of several allowed outcomes)";
}

}  // namespace

Criterion parse_criterion(std::string_view text) {
  static const std::vector<std::pair<std::string, CriterionKind>> named{
      {"states", CriterionKind::states},
      {"valid", CriterionKind::valid},
      {"all", CriterionKind::all},
      {"postman", CriterionKind::postman},
      {"salesman", CriterionKind::salesman},
      {"round-trip", CriterionKind::round_trip},
      {"w", CriterionKind::w},
      {"rules-expanded", CriterionKind::rules_expanded}};
  const std::string name = lowered(text);
  for (const auto& [known, kind] : named) {
    if (name == known) return {kind};
  }
  const auto switches =
      name.ends_with("-switch") ? parse_integer(name.substr(0, name.rfind('-'))) : std::nullopt;
  if (switches == 0) return {CriterionKind::valid};
  if (switches > 0 && std::cmp_less_equal(*switches, most_switches)) {
    return {CriterionKind::switches, static_cast<std::size_t>(*switches)};
  }
  throw InputError(
      {}, fmt::format("'{}' is not a coverage criterion", text),
      fmt::format("choose states, valid, all, 0-switch to {}-switch, postman, salesman, round-trip, "
                  "w or rules-expanded",
                  most_switches));
}

Plan make_plan(const Model& model, const Criterion& criterion) {
  if (model.states.empty()) throw InputError(model.location, "a plan needs a model with 'states'");
  if (criterion.kind == CriterionKind::all) expect_plannable(model, model.cells.size());
  const Graph graph(model);
  Plan plan;
  write_out(graph, tests_for(graph, criterion, plan), plan);
  return plan;
}

std::vector<std::vector<std::string>> test_case_rows(const Model& model, const Plan& plan) {
  std::vector<std::vector<std::string>> rows{
      {"id", "cell", "state", "event", "expected output", "next state"}};
  for (std::size_t test = 0; test < plan.sequences.size(); ++test) {
    for (std::size_t index = 0; index < plan.sequences[test].size(); ++index) {
      const Step& step = plan.sequences[test][index];
      const Expectation& expectation = plan.expectations[test][index];
      rows.push_back({fmt::format("T{}.{}", test + 1, index + 1), expectation.cell,
                      model.states[expectation.from].name, describe(model, step),
                      expected_text(step, expectation),
                      expectation.effect == Effect::unclear ? "?" : model.states[expectation.to].name});
    }
  }
  return rows;
}

}  // namespace misstep
