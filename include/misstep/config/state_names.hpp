#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/config/config.hpp"

namespace misstep {

// What the system calls the model's states.
class StateNames {
 public:
  using Words = std::vector<std::pair<std::string, std::vector<StateId>>>;

  // `words` is the config's `names`. A state's own name and aliases also name it.
  StateNames(const Model& model, const Words& words);

  // The states, in rising order, that a value read from a reply may stand for; none for an unknown word.
  // A list of words, one for each parallel region, gives the states that fit all of them.
  std::vector<StateId> states_of(const Value& word) const;

  // The folded words that may stand for a state, in order.
  std::vector<std::string> words_for(StateId state) const;

  // For each state a number, which is the same for states that may be read as the same word.
  const Indexed<StateId, std::uint32_t>& looks() const { return looks_; }

 private:
  std::unordered_map<std::string, std::vector<StateId>> exact_, folded_;
  Indexed<StateId, std::uint32_t> looks_;
};

// Like StateNames::looks(), but all zero where the config never reads the state.
Indexed<StateId, std::uint32_t> state_looks(const Config& config);

}  // namespace misstep
