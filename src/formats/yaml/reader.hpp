#pragma once

#include "misstep/core/yaml.hpp"
#include "misstep/formats/chart.hpp"
#include "place_names.hpp"

namespace misstep {

Chart read_yaml_chart(const YamlNode& document, Diagnostics& diagnostics);

// `entities`, `vars`, `shared` and `events`.
void read_declarations(const YamlNode& document, Chart& chart, Diagnostics& diagnostics);

// The alternatives of a cell of the state `owner`.
std::vector<Alternative> read_cell(const YamlNode& cell, PlaceId owner, const PlaceNames& names,
                                   Diagnostics& diagnostics);

std::optional<History> expect_history(const YamlNode& node, Diagnostics& diagnostics);

}  // namespace misstep
