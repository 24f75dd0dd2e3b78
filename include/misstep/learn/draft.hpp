#pragma once

#include <functional>
#include <string>
#include <vector>

#include "misstep/config/config.hpp"
#include "misstep/learn/alphabet.hpp"

// A learned table as its user reads it.
namespace misstep {

// For each state a name of its own: what the system calls it, or else the shortest way to it.
Indexed<StateId, std::string> names_of_states(const LearnedTable& table, const Model& model,
                                              const Alphabet& alphabet);

// A YAML model with the events of `model`.
std::string as_yaml_model(const LearnedTable& table, const Model& model, const Alphabet& alphabet);

struct Difference {
  enum class Kind { extra_arrow, missing_arrow, other_target, other_output, no_steady_answer, extra_state };

  Kind kind = Kind::extra_arrow;
  std::string text;
  Word shortest;
};

std::string_view to_text(Difference::Kind kind);

// Where the table departs from the config's model, nearest to the start first. Timers are left out,
// and a model without states has no differences.
std::vector<Difference> differences(const LearnedTable& table, const Config& config,
                                    const Alphabet& alphabet);

// For LearningOptions::claims: the shortest sequence of each difference. Both arguments outlive it.
std::function<std::vector<Word>(const LearnedTable&)> claims_against(const Config& config,
                                                                     const Alphabet& alphabet);

}  // namespace misstep
