#include "model_file.hpp"

#include "misstep/formats/load.hpp"

namespace misstep {

ModelFile load_model_file(const std::string& path, Diagnostics& diagnostics) {
  if (!is_config_file(path))
    return {std::make_shared<const Model>(load_model(path, diagnostics)), std::nullopt};
  Config config = load_config(path, {.offline = true}, diagnostics);
  const std::shared_ptr<const Model> model = config.model;
  return {model, std::move(config)};
}

}  // namespace misstep
