#pragma once

#include <string>
#include <vector>

#include "misstep/formats/chart.hpp"

// The parts of a transition as text, for the cells of tables and the arrows of diagrams.
namespace misstep {

// "amount > 0", "else", or nothing.
std::string guard_text(const Alternative& alternative);
std::string actions_text(const Alternative& alternative);
std::vector<std::string> output_texts(const Alternative& alternative);
// "failures = 0, locked = false"
std::string first_values_text(const Chart& chart);
// "pay [amount > 0] / paid += amount", with any guard or action in words that the note holds.
std::string arrow_label(const std::string& event, const Alternative& alternative);

}  // namespace misstep
