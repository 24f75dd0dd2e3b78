#pragma once

#include <map>
#include <memory>

#include "misstep/execute/executor.hpp"
#include "misstep/learn/alphabet.hpp"
#include "misstep/learn/learner.hpp"

namespace misstep {

// The config on which the executor records without judging: its model has the events, and one state.
Config config_for_learning(Config config);

struct LearningLimits {
  Instant deadline = Instant::max();
  std::uint64_t most_requests = UINT64_MAX;
};

class Challenger;

// A running system, reached through an executor whose config is from config_for_learning().
class LiveTeacher final : public Teacher {
 public:
  LiveTeacher(Executor& executor, const Alphabet& alphabet, Stop& stop, LearningLimits limits,
              std::uint64_t seed);
  ~LiveTeacher() override;

  std::size_t inputs() const override { return alphabet_.size(); }
  Task<std::string> start_state() override;
  Task<> walk(const std::function<std::optional<InputId>()>& choose, Witness& witness) override;
  void suspect(const LearnedTable& table) override;
  Task<> challenge(Witness& witness) override;
  bool is_spent() const override;

  std::uint64_t sequences() const { return sequences_; }
  // Why the target could not be learned from, where it gave no verdict for too long.
  const std::string& trouble() const { return trouble_; }

 private:
  class Outing;

  Task<> note_ending(const Trace& trace, bool fruitful);
  std::string name_of(const Reading& reading) const;
  std::string output_of(const Reading& reading) const;

  Executor& executor_;
  const Alphabet& alphabet_;
  Stop& stop_;
  LearningLimits limits_;
  std::uint64_t seed_;
  std::unique_ptr<Challenger> challenger_;
  // By the hash of a word: how often in a row its last input got no verdict.
  std::map<std::uint64_t, int> strikes_;
  std::uint64_t sequences_ = 0;
  std::optional<Instant> fruitless_since_;
  bool ever_answered_ = false;
  std::string trouble_;
};

}  // namespace misstep
