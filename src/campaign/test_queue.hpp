#pragma once

#include <deque>
#include <optional>
#include <set>

#include "misstep/execute/trace.hpp"
#include "misstep/model/state_space.hpp"

namespace misstep {

// The tests of a plan that are still to run.
class TestQueue {
 public:
  struct Test {
    Steps steps;
    int tries = 0;
  };

  TestQueue(const Model& model, const std::vector<Steps>& plan);

  // Those still to run, and those that were given up.
  std::size_t unjudged() const { return tests_.size() + given_up_; }
  std::optional<Test> take();
  // Queues what the test did not get to: all of it after weather, and after a failure the rest, by another
  // way, so that one fault does not leave a hole in the table.
  void put_back(Test test, const Trace& trace, bool was_cut_short);

 private:
  std::optional<Steps> rest_after_failure(const Steps& steps, std::size_t failed);
  std::optional<Steps> way_round_failures(NodeId to);

  StateSpace space_;
  std::deque<Test> tests_;
  std::set<ItemId> failed_;
  std::size_t given_up_ = 0;
};

}  // namespace misstep
