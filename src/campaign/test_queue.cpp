#include "test_queue.hpp"

#include "misstep/model/breadth_first.hpp"

namespace misstep {

TestQueue::TestQueue(const Model& model, const std::vector<Steps>& plan) : space_(model) {
  for (const Steps& steps : plan) tests_.push_back({steps});
}

std::optional<TestQueue::Test> TestQueue::take() {
  if (tests_.empty()) return std::nullopt;
  Test test = std::move(tests_.front());
  tests_.pop_front();
  return test;
}

void TestQueue::put_back(Test test, const Trace& trace, bool was_cut_short) {
  constexpr int most_tries = 3;
  if (trace.failure) {
    if (auto rest = rest_after_failure(test.steps, trace.records.size() - 1))
      tests_.push_back({std::move(*rest)});
  } else if (was_cut_short || trace.ending == Trace::Ending::stopped ||
             (trace.ending == Trace::Ending::inconclusive && ++test.tries < most_tries)) {
    tests_.push_back(std::move(test));
  } else if (trace.ending == Trace::Ending::inconclusive) {
    ++given_up_;
  }
}

std::optional<Steps> TestQueue::rest_after_failure(const Steps& steps, std::size_t failed) {
  NodeId node = space_.starts().front();
  for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
    const std::span<const Edge> edges = space_.edges(node);
    const auto edge =
        std::ranges::find(edges, steps[index], [&](const Edge& each) { return space_.step_of(node, each); });
    if (edge == edges.end()) break;
    node = edge->to;
    if (index == failed) failed_.insert(edge->item);
    std::optional<Steps> way = index >= failed ? way_round_failures(node) : std::nullopt;
    if (!way) continue;
    way->insert(way->end(), steps.begin() + static_cast<std::ptrdiff_t>(index) + 1, steps.end());
    return way;
  }
  return std::nullopt;
}

std::optional<Steps> TestQueue::way_round_failures(NodeId to) {
  const NodeId node = space_.starts().front();
  Frontier frontier(node, 0, most_nodes_searched(space_.model()));
  while (const auto place = frontier.next()) {
    if (place->node == to) return space_.steps_of(node, frontier.path());
    for (const Edge* edge : space_.moves(place->node)) {
      if (edge->effect != Effect::unclear && !failed_.contains(edge->item)) frontier.follow(*edge);
    }
  }
  return std::nullopt;
}

}  // namespace misstep
