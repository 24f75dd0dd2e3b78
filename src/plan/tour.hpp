#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "graph.hpp"

namespace misstep {

// The walks of a plan, each from a start. Throws InputError when they grow past the limit.
class Tests {
 public:
  explicit Tests(const Model& model) : model_(&model) {}

  void add(Walk walk);
  const std::vector<Walk>& walks() const { return walks_; }
  std::size_t steps() const { return steps_; }

 private:
  const Model* model_;
  std::vector<Walk> walks_;
  std::size_t steps_ = 0;
};

// Things to cover, numbered from 0, and some walks that would cover each.
struct Goals {
  struct Way {
    std::size_t goal = 0;
    Walk walk;
  };

  std::vector<Way> ways;  // nearest to the start first
  std::vector<std::size_t> way_counts;
  // The goal that a test meets with its last step, if any.
  std::function<std::optional<std::size_t>(const Walk&)> met_by;

  std::size_t size() const { return way_counts.size(); }
  void offer(std::size_t goal, Walk walk);
};

// Adds tests that meet the goals that `tests` has not met yet, always going for the nearest.
void cover(const Graph& graph, const Goals& goals, Tests& tests);

// Throws InputError where `items` is past the limit.
void expect_plannable(const Model& model, std::size_t items);

}  // namespace misstep
