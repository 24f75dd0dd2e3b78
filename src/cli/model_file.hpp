#pragma once

#include <memory>
#include <optional>
#include <string>

#include "misstep/config/config.hpp"

namespace misstep {

// The file that `check`, `show` and `plan` are given: a model, or a config that names one.
struct ModelFile {
  std::shared_ptr<const Model> model;
  std::optional<Config> config;
};

// Sends nothing, and needs none of the config's environment. Throws InputError.
ModelFile load_model_file(const std::string& path, Diagnostics& diagnostics);

}  // namespace misstep
