#pragma once

#include "misstep/model/machine.hpp"
#include "misstep/oracle/operation.hpp"

namespace misstep {

// The first thing in which a reply differs from the model, from the plainest to none.
enum class Mismatch { outcome, output, state, value, none };

// Of the reply's verdict and output.
Mismatch reply_mismatch(const Operation& operation, const Successor& way);
bool output_agrees(const Operation& operation, const Successor& way);

// Of the state and the variables that were read.
Mismatch reading_mismatch(const Model& model, const Operation& operation, const Configuration& configuration);

// Gives the variables that any() left open the values that an agreeing read shows.
void settle_by(const Model& model, const Operation& operation, Configuration& configuration);

}  // namespace misstep
