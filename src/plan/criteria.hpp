#pragma once

#include "tour.hpp"

// One function for each criterion. Those that give a number count their items themselves.
namespace misstep {

void cover_states(const Graph& graph, Tests& tests);
void cover_transitions(const Graph& graph, Tests& tests);
// A test of its own for each refusal that has an output or leaves a trace, or for every refusal and "?".
enum class Refusals { with_behaviour, all };
void cover_refusals(const Graph& graph, Refusals which, Tests& tests);
std::size_t cover_switches(const Graph& graph, std::size_t switches, Tests& tests);
std::size_t cover_round_trips(const Graph& graph, Tests& tests);
std::size_t cover_expanded_rules(const Graph& graph, Tests& tests);
std::size_t cover_by_w_method(const Graph& graph, Tests& tests);

Tests postman_tour(const Graph& graph);
Tests salesman_tour(const Graph& graph);

}  // namespace misstep
