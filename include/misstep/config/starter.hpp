#pragma once

#include <string>

#include "misstep/model/model.hpp"

namespace misstep {

// The text of a commented config for a usual REST service, which finds its model at `model_path`.
std::string starting_config(const Model& model, const std::string& model_path);

// The same, with a small example of a model inside it.
std::string starting_config();

}  // namespace misstep
