#pragma once

#include <string>
#include <vector>

#include "misstep/model/model.hpp"

namespace misstep {

// Something in a specification that its author should look at.
struct Problem {
  // unreachable, dead-end, valid-nowhere, overlap, gap, never-holds, unclear, look-alike or cannot-evaluate
  std::string kind;
  Diagnostic diagnostic;
};

std::vector<Problem> review(const Model& model);

// Groups of states that neither `looks`, which is equal for states that are read alike, nor the verdict on
// any sequence of events tells apart.
std::vector<Problem> review_look_alikes(const Model& model, const Indexed<StateId, std::uint32_t>& looks);

}  // namespace misstep
