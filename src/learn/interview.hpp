#pragma once

#include "misstep/learn/learner.hpp"
#include "observations.hpp"

namespace misstep {

// Chooses a sequence's next input from the point at which it stands.
using Guide = std::function<std::optional<InputId>(PointId here)>;

// Puts questions to the teacher, and records every answer.
class Interview {
 public:
  Interview(Teacher& teacher, const LearningOptions& options) : teacher_(teacher), options_(options) {}

  Observations& observations() { return observations_; }
  const LearningOptions& options() const { return options_; }
  std::size_t inputs() const { return teacher_.inputs(); }
  // Whether there is any point in asking more before the observations are rebuilt.
  bool can_go_on() const { return !observations_.is_disturbed() && !teacher_.is_spent(); }

  // Side by side.
  Task<> walk(std::vector<Guide> guides);
  // Sends the word, unless and until all its responses are known.
  Task<> ask(Word word);
  // Sends exactly this word, whatever is known.
  Task<Run> replay(Word word);
  // Gives a run that departs from the table, if the teacher's next few find one. Counts the others' steps.
  Task<std::optional<Run>> challenge(const LearnedTable& table, Learned& progress);
  void suspect(const LearnedTable& table);

  // Finds out which assumption the contradiction refutes, and gives it up.
  Task<> resolve(Observations::Contradiction contradiction);

 private:
  Task<> walk_one(const Guide& guide);
  Task<bool> finds_unsteady_cell(const Run& run);
  Task<bool> finds_refusal_with_a_trace(const Run& run);
  Task<bool> agrees_without(const Run& run, std::span<const std::size_t> left_out);
  void mark_unsteady(const Run& run, std::size_t step);

  Teacher& teacher_;
  const LearningOptions& options_;
  Observations observations_;
  std::vector<bool> cells_checked_;
};

}  // namespace misstep
