#include <bit>
#include <queue>
#include <set>

#include "criteria.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_partial_tours = 300'000;

// An A* search over where a tour is and which states it has seen. Each step sees at most one new state.
class Salesman {
 public:
  explicit Salesman(const Graph& graph) : graph_(graph) {
    for (const VertexId vertex : graph.nearest_first()) wanted_ |= states_at(vertex);
    for (const VertexId start : graph.starts()) free_ |= states_at(start);
  }

  std::optional<Tests> shortest() {
    restart(SIZE_MAX, {});
    std::set<std::pair<VertexId, std::uint64_t>> settled;
    while (!queue_.empty() && tours_.size() < most_partial_tours) {
      const std::size_t index = std::get<3>(queue_.top());
      queue_.pop();
      const Partial tour = tours_[index];
      if ((tour.seen & wanted_) == wanted_) return tests_of(index);
      if (!settled.emplace(tour.end, tour.seen).second) continue;
      for (const Arc& arc : graph_.arcs(tour.end)) {
        if (arc.travels())
          add({index, &arc, arc.to, tour.seen | states_at(arc.to), tour.steps + 1, tour.tests});
      }
      restart(index, tour);
    }
    return std::nullopt;
  }

 private:
  struct Partial {
    std::size_t earlier = 0;
    const Arc* arc = nullptr;  // none where a test begins
    VertexId end{};
    std::uint64_t seen = 0;
    std::size_t steps = 0;
    std::size_t tests = 0;
  };
  using Rank = std::tuple<std::size_t, std::size_t, std::size_t, std::size_t>;

  std::uint64_t states_at(VertexId vertex) const {
    std::uint64_t states = 0;
    for (const StateId state : graph_.configuration(vertex).states)
      states |= std::uint64_t{1} << index_of(state);
    return states;
  }

  void restart(std::size_t index, const Partial& tour) {
    for (const VertexId start : graph_.starts()) {
      add({index, nullptr, start, tour.seen | states_at(start), tour.steps, tour.tests + 1});
    }
  }

  void add(const Partial& tour) {
    const auto unseen = static_cast<std::size_t>(std::popcount(wanted_ & ~tour.seen & ~free_));
    queue_.emplace(tour.steps + unseen, tour.tests, unseen, tours_.size());
    tours_.push_back(tour);
  }

  Tests tests_of(std::size_t index) const {
    std::vector<Walk> walks(1);
    for (; index != SIZE_MAX; index = tours_[index].earlier) {
      const Partial& tour = tours_[index];
      if (tour.arc != nullptr) {
        walks.back().arcs.insert(walks.back().arcs.begin(), tour.arc);
      } else {
        walks.back().from = tour.end;
        walks.emplace_back();
      }
    }
    Tests tests(graph_.model());
    for (Walk& walk : walks | std::views::reverse | std::views::drop(1)) tests.add(std::move(walk));
    return tests;
  }

  const Graph& graph_;
  std::uint64_t wanted_ = 0;
  std::uint64_t free_ = 0;  // seen without a step
  std::vector<Partial> tours_;
  std::priority_queue<Rank, std::vector<Rank>, std::greater<>> queue_;
};

}  // namespace

Tests salesman_tour(const Graph& graph) {
  if (graph.model().states.size() <= 64) {
    if (std::optional<Tests> shortest = Salesman(graph).shortest()) return std::move(*shortest);
  }
  Tests greedy(graph.model());
  cover_states(graph, greedy);
  return greedy;
}

}  // namespace misstep
