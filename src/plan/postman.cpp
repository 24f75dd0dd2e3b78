#include <algorithm>
#include <utility>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/successive_shortest_path_nonnegative_weights.hpp>
#include <fmt/core.h>

#include "criteria.hpp"
#include "misstep/plan/plan.hpp"

// The directed Chinese postman problem. Every transition is walked once, and a min-cost flow adds the fewest
// further steps after which each vertex is left as often as it is entered. A test may end anywhere, and the
// next one then begins at a start: that is a way through one more vertex, the depot.
namespace misstep {
namespace {

using FlowTraits = boost::adjacency_list_traits<boost::vecS, boost::vecS, boost::directedS>;
using FlowNetwork = boost::adjacency_list<
    boost::vecS, boost::vecS, boost::directedS, boost::no_property,
    boost::property<boost::edge_capacity_t, long,
                    boost::property<boost::edge_residual_capacity_t, long,
                                    boost::property<boost::edge_reverse_t, FlowTraits::edge_descriptor,
                                                    boost::property<boost::edge_weight_t, long>>>>>;

// A step, or with no arc a move to or from the depot.
struct Leg {
  std::size_t from = 0;
  std::size_t to = 0;
  const Arc* arc = nullptr;
};

class Postman {
 public:
  explicit Postman(const Graph& graph) : graph_(graph), depot_(graph.size()), unwalked_(graph.size() + 1) {}

  Tests tour() {
    add_each_transition();
    balance();
    Tests tests(graph_.model());
    add_circuit(depot_, tests);
    // A circuit that never needs the depot is one more test.
    for (const VertexId vertex : graph_.nearest_first()) add_circuit(index_of(vertex), tests);
    return tests;
  }

 private:
  static Leg leg_of(const Arc& arc) { return {index_of(arc.from), index_of(arc.to), &arc}; }

  void add_each_transition() {
    std::vector<bool> added(graph_.model().transitions.size());
    for (const VertexId vertex : graph_.nearest_first()) {
      for (const Arc& arc : graph_.arcs(vertex)) {
        if (!arc.is_valid() || added[index_of(arc.edge->item)]) continue;
        added[index_of(arc.edge->item)] = true;
        unwalked_[index_of(vertex)].push_back(leg_of(arc));
      }
    }
  }

  FlowTraits::edge_descriptor connect(std::size_t from, std::size_t to, long capacity, long cost) {
    const auto forward = boost::add_edge(from, to, network_).first;
    const auto backward = boost::add_edge(to, from, network_).first;
    boost::put(boost::edge_capacity, network_, forward, capacity);
    boost::put(boost::edge_weight, network_, forward, cost);
    boost::put(boost::edge_weight, network_, backward, -cost);
    boost::put(boost::edge_reverse, network_, forward, backward);
    boost::put(boost::edge_reverse, network_, backward, forward);
    return forward;
  }

  void balance() {
    // One step outweighs all restarts together: the fewest steps first, then the fewest tests.
    constexpr long plenty = most_postman_transitions + 1;
    const std::size_t source = depot_ + 1;
    const std::size_t sink = depot_ + 2;
    network_ = FlowNetwork(sink + 1);
    std::vector<long> surplus(depot_ + 1);
    for (const Leg& leg : unwalked_ | std::views::join) {
      ++surplus[leg.to];
      --surplus[leg.from];
    }
    std::vector<std::pair<Leg, FlowTraits::edge_descriptor>> extras;
    const auto allow = [&](const Leg& leg, long cost) {
      extras.emplace_back(leg, connect(leg.from, leg.to, plenty, cost));
    };
    for (std::size_t vertex = 0; vertex < depot_; ++vertex) {
      if (surplus[vertex] < 0) connect(vertex, sink, -surplus[vertex], 0);
      if (surplus[vertex] > 0) {
        connect(source, vertex, surplus[vertex], 0);
        allow({vertex, depot_}, 1);
      }
      for (const Arc& arc : graph_.arcs(static_cast<VertexId>(vertex))) {
        if (arc.travels()) allow(leg_of(arc), plenty);
      }
    }
    for (const VertexId start : graph_.starts()) allow({depot_, index_of(start)}, 0);
    boost::successive_shortest_path_nonnegative_weights(network_, source, sink);
    for (const auto& [leg, edge] : extras) {
      const long flow = plenty - boost::get(boost::edge_residual_capacity, network_, edge);
      unwalked_[leg.from].insert(unwalked_[leg.from].end(), static_cast<std::size_t>(flow), leg);
    }
  }

  // Hierholzer's algorithm.
  std::vector<Leg> circuit_from(std::size_t vertex) {
    std::vector<Leg> open;
    std::vector<Leg> circuit;
    while (!unwalked_[vertex].empty() || !open.empty()) {
      if (unwalked_[vertex].empty()) {
        circuit.push_back(open.back());
        vertex = open.back().from;
        open.pop_back();
      } else {
        open.push_back(unwalked_[vertex].back());
        unwalked_[vertex].pop_back();
        vertex = open.back().to;
      }
    }
    std::ranges::reverse(circuit);
    return circuit;
  }

  void add_circuit(std::size_t vertex, Tests& tests) {
    if (unwalked_[vertex].empty()) return;
    Walk test = vertex == depot_ ? Walk{} : graph_.access(static_cast<VertexId>(vertex));
    for (const Leg& leg : circuit_from(vertex)) {
      if (leg.from == depot_) test = {.from = static_cast<VertexId>(leg.to)};
      if (leg.arc != nullptr) test.arcs.push_back(leg.arc);
      if (leg.to == depot_) tests.add(test);
    }
    if (vertex != depot_) tests.add(std::move(test));
  }

  const Graph& graph_;
  std::size_t depot_;
  std::vector<std::vector<Leg>> unwalked_;
  FlowNetwork network_;
};

}  // namespace

Tests postman_tour(const Graph& graph) {
  const Model& model = graph.model();
  if (std::cmp_greater(std::ranges::count(model.transitions, Effect::accept, &Transition::effect),
                       most_postman_transitions)) {
    throw InputError({model.location.file},
                     fmt::format("a postman tour takes at most {} transitions", most_postman_transitions),
                     "'--cover valid' covers the same, in a few more steps");
  }
  // With variables a transition can be walked in many configurations, and the tour fixes one of them.
  Tests tour = Postman(graph).tour();
  Tests greedy(model);
  cover_transitions(graph, greedy);
  return greedy.steps() < tour.steps() ? std::move(greedy) : std::move(tour);
}

}  // namespace misstep
