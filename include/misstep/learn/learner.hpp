#pragma once

#include <functional>
#include <optional>
#include <set>

#include "misstep/core/task.hpp"
#include "misstep/learn/table.hpp"

namespace misstep {

// Follows one sequence on a fresh entity, as it happens.
class Witness {
 public:
  virtual ~Witness() = default;
  // Says whether the sequence is to go on.
  virtual bool saw(InputId input, const Response& response) = 0;
  // Whether earlier sequences already say how the system responds to this input next.
  virtual bool foresees(InputId input) const = 0;
};

// The system as the learner sees it. Sequences may run side by side, and any of them may be cut short.
class Teacher {
 public:
  virtual ~Teacher() = default;

  virtual std::size_t inputs() const = 0;
  // What the system calls the state of a fresh entity, where that can be read without an event.
  virtual Task<std::string> start_state() = 0;
  // Sends what `choose` gives, until that is nothing.
  virtual Task<> walk(const std::function<std::optional<InputId>()>& choose, Witness& witness) = 0;

  // From now on, challenge() looks for a difference from this table.
  virtual void suspect(const LearnedTable& table) = 0;
  // Sends one sequence of its own choice.
  virtual Task<> challenge(Witness& witness) = 0;

  // Nothing more will be sent.
  virtual bool is_spent() const = 0;
};

struct LearningOptions {
  std::size_t jobs = 1;
  std::size_t most_states = 200;
  double effort = 1;  // scales how long a table must stand up to challenges
  std::function<void(std::size_t states)> on_progress;
  // Words on which something will be claimed of the system. The table only predicts them, so each is sent.
  std::function<std::vector<Word>(const LearnedTable&)> claims;
};

struct Learned {
  enum class Ending { complete, too_many_states, cut_short };

  LearnedTable table;
  Ending ending = Ending::complete;
  std::size_t steps_checked = 0;  // by challenges, since the table last changed
  std::size_t cells_checked = 0;  // different ones among those steps
  std::set<Word> confirmed;       // the claims on which the system did what the table says
};

// Walks every cell while each name that the system shows is one state, and otherwise uses the L# algorithm.
Task<Learned> learn(Teacher& teacher, LearningOptions options);

}  // namespace misstep
