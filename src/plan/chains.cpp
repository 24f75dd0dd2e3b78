#include <unordered_map>

#include <boost/container_hash/hash.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

#include "criteria.hpp"
#include "misstep/plan/plan.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_search_steps = 10'000'000;
constexpr std::size_t most_chain_steps = 2'000;

// Finds chains of valid transitions of one entity, and makes a goal of each that differs in its transitions.
class Chains {
 public:
  enum class Next { stop, keep, go_on };
  // Says what to do with a chain that has just grown by its last arc.
  using Judge = std::function<Next(const Walk&)>;

  Chains(const Graph& graph, Judge judge) : graph_(graph), judge_(std::move(judge)) {
    for (const VertexId vertex : graph.nearest_first()) {
      chain_ = {.from = vertex};
      search();
    }
    // Variables repeat the same chains in many configurations, and the far ones may be left out.
    if (steps_ > most_search_steps && graph.model().variables.empty())
      expect_plannable(graph.model(), SIZE_MAX);
  }

  // `length_at_end` says how many of a test's last steps might be a chain.
  std::size_t add_tests(const std::function<std::size_t(const Walk&)>& length_at_end, Tests& tests) {
    goals_.met_by = [&](const Walk& test) -> std::optional<std::size_t> {
      const std::size_t length = length_at_end(test);
      if (length == 0 || length > test.arcs.size()) return std::nullopt;
      const auto found = numbers_.find(key_of(std::span(test.arcs).last(length)));
      return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
    };
    cover(graph_, goals_, tests);
    return goals_.size();
  }

 private:
  using Key = std::vector<std::size_t>;

  static Key key_of(std::span<const Arc* const> arcs) {
    Key key;
    for (const Arc* arc : arcs) {
      if (arc->edge->call.entity != arcs.front()->edge->call.entity) return {};
      key.push_back(index_of(arc->edge->item));
    }
    return key;
  }

  void search() {
    if (chain_.arcs.size() > most_chain_steps) expect_plannable(graph_.model(), SIZE_MAX);
    for (const Arc& arc : graph_.arcs(chain_.end())) {
      if (!arc.is_valid() || steps_ > most_search_steps) continue;
      if (!chain_.arcs.empty() && arc.edge->call.entity != chain_.arcs.front()->edge->call.entity) continue;
      ++steps_;
      chain_.arcs.push_back(&arc);
      const Next next = judge_(chain_);
      if (next == Next::keep) keep();
      if (next == Next::go_on) search();
      chain_.arcs.pop_back();
    }
  }

  void keep() {
    steps_ += chain_.arcs.size();
    goals_.offer(numbers_.try_emplace(key_of(chain_.arcs), numbers_.size()).first->second, chain_);
    expect_plannable(graph_.model(), goals_.size());
  }

  const Graph& graph_;
  Judge judge_;
  Walk chain_;
  std::size_t steps_ = 0;
  std::unordered_map<Key, std::size_t, boost::hash<Key>> numbers_;
  Goals goals_;
};

// States have the same number where each can be reached from the other.
Indexed<StateId, std::size_t> components_of(const Graph& graph) {
  boost::adjacency_list<> links(graph.model().states.size());
  for (const VertexId vertex : graph.nearest_first()) {
    for (const Arc& arc : graph.arcs(vertex)) {
      if (arc.is_valid()) boost::add_edge(index_of(graph.source(arc)), index_of(graph.target(arc)), links);
    }
  }
  Indexed<StateId, std::size_t> components(graph.model().states.size());
  boost::strong_components(links, components.data());
  return components;
}

// How many steps ago a walk last left the state in which it ends; 0 if never.
std::size_t loop_length(const Graph& graph, const Walk& walk) {
  if (walk.arcs.empty()) return 0;
  const StateId end = graph.target(*walk.arcs.back());
  for (std::size_t length = 1; length <= walk.arcs.size(); ++length) {
    if (graph.source(*walk.arcs[walk.arcs.size() - length]) == end) return length;
  }
  return 0;
}

}  // namespace

std::size_t cover_switches(const Graph& graph, std::size_t switches, Tests& tests) {
  Chains chains(graph, [&](const Walk& chain) {
    return chain.arcs.size() > switches ? Chains::Next::keep : Chains::Next::go_on;
  });
  return chains.add_tests([&](const Walk&) { return switches + 1; }, tests);
}

std::size_t cover_round_trips(const Graph& graph, Tests& tests) {
  const Indexed<StateId, std::size_t> components = components_of(graph);
  Chains chains(graph, [&](const Walk& chain) {
    const Arc& last = *chain.arcs.back();
    if (components[graph.source(last)] != components[graph.target(last)]) return Chains::Next::stop;
    const std::size_t loop = loop_length(graph, chain);
    if (loop == 0) return Chains::Next::go_on;
    return loop == chain.arcs.size() ? Chains::Next::keep : Chains::Next::stop;
  });
  return chains.add_tests([&](const Walk& test) { return loop_length(graph, test); }, tests);
}

}  // namespace misstep
