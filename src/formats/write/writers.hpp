#pragma once

#include <string>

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

}  // namespace misstep
