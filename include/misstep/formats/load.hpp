#pragma once

#include <string>

#include "misstep/core/yaml.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

// Reads a model in any form, chosen by the extension; "FILE#2" picks a file's second table or diagram.
// Adds what is wrong to `diagnostics`, and throws InputError if there are errors.
Model load_model(const std::string& path, Diagnostics& diagnostics);

// The same for a model that stands inside another YAML document. It may have `events` and no `states`.
Model read_model(const YamlNode& node, Diagnostics& diagnostics);

}  // namespace misstep
