#pragma once

#include <string>
#include <vector>

#include "../diagram/diagram.hpp"
#include "misstep/formats/chart.hpp"
#include "misstep/formats/text_table.hpp"

namespace misstep {

// The flat table as a chart with no nesting and no "*", for the forms that have neither.
Chart flat_chart(const Model& model);

std::string yaml_text(const Chart& chart);
std::string diagram_text(const Chart& chart, Dialect dialect);

// These take a flat chart.
std::string dot_text(const Chart& chart);
TextRows grid_of(const Chart& chart);
TextRows list_of(const Chart& chart);

// "amount > 0", "else", or nothing.
std::string guard_text(const Alternative& alternative);
std::string actions_text(const Alternative& alternative);
std::vector<std::string> output_texts(const Alternative& alternative);
// "failures = 0, locked = false"
std::string first_values_text(const Chart& chart);
// "pay [amount > 0] / paid += amount", with any guard or action in words that the note holds.
std::string arrow_label(const std::string& event, const Alternative& alternative);

}  // namespace misstep
