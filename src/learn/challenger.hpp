#pragma once

#include <random>

#include "misstep/generate/search.hpp"
#include "misstep/learn/learner.hpp"

namespace misstep {

// Turns misstep's own search against a learned table, of which it makes a model with one event for each
// input. The search trusts that model to say which steps matter, so random walks take turns with it.
class Challenger {
 public:
  // One sequence, which goes on while the system agrees with the table.
  class Attempt final : public Witness {
   public:
    Attempt(Challenger& challenger, Witness& witness);

    std::optional<InputId> next();
    bool saw(InputId input, const Response& response) override;
    bool foresees(InputId input) const override { return witness_.foresees(input); }

   private:
    std::optional<InputId> random_input();

    Challenger& challenger_;
    Witness& witness_;
    std::unique_ptr<StepSource> source_;  // none in a random walk
    std::span<const InputId> approach_;   // what is left of the way to where a random walk begins
    std::size_t steps_left_ = 0;
    Configuration configuration_{.states = {StateId{}}};
    Situation situation_{{&configuration_}};
  };

  // `sequence_cost` is that of a fresh entity, in steps.
  Challenger(LearnedTable table, double sequence_cost, std::uint64_t seed);

 private:
  LearnedTable table_;
  Model model_;
  Search search_;
  std::mt19937_64 random_;
  std::vector<Word> approaches_;
  std::size_t random_walks_ = 0;
  std::size_t searched_steps_ = 0, random_steps_ = 0;
};

}  // namespace misstep
