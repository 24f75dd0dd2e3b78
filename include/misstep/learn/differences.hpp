#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/config/config.hpp"
#include "misstep/learn/alphabet.hpp"

namespace misstep {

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
