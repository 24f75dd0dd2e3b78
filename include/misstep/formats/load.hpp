#pragma once

#include <string>

#include "misstep/core/yaml.hpp"
#include "misstep/formats/chart.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

// Reads a model in any form, chosen by the extension; "FILE#2" picks a file's second table or diagram.
// Adds what is wrong to `diagnostics`, and throws InputError if there are errors.
Model load_model(const std::string& path, Diagnostics& diagnostics);

// The same for a model that stands inside another YAML document. It may have `events` and no `states`.
Model read_model(const YamlNode& node, Diagnostics& diagnostics);

// The two halves of load_model(). Reading throws only where it cannot go on, so that the mistakes that
// compiling finds are reported with its own. `number` counts from 1; 0 takes the first that reads as a model.
Chart read_chart(const Source& source, std::size_t number, Diagnostics& diagnostics);
Model compile(Chart chart, Diagnostics& diagnostics);

}  // namespace misstep
