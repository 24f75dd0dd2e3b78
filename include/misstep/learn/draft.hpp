#pragma once

#include <string>

#include "misstep/learn/alphabet.hpp"

// A learned table as its user reads it.
namespace misstep {

// For each state a name of its own: what the system calls it, or else the shortest way to it.
Indexed<StateId, std::string> names_of_states(const LearnedTable& table, const Model& model,
                                              const Alphabet& alphabet);

// A YAML model with the events of `model`.
std::string as_yaml_model(const LearnedTable& table, const Model& model, const Alphabet& alphabet);

}  // namespace misstep
