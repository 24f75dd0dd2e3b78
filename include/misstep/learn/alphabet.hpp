#pragma once

#include "misstep/core/step.hpp"
#include "misstep/learn/table.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

// The calls that are tried in every state, with their arguments complete. Those of one event are together.
using Alphabet = Indexed<InputId, Call>;

// Each event with every combination of its listed values, and of the ends of its ranges.
// Throws InputError for an event with too many.
Alphabet alphabet_of(const Model& model);

// "pay, refund(amount: 5)"
std::string describe(const Model& model, const Alphabet& alphabet, const Word& word);

}  // namespace misstep
