#pragma once

#include <filesystem>
#include <string>

#include "misstep/core/yaml.hpp"

namespace misstep {

// A config's top-level map, merged with those that it extends.
// Throws InputError for a file that cannot be read as a map.
YamlNode read_config_document(const std::string& path);

std::filesystem::path folder_of(const Location& location);

// `path` as seen from the file that holds `location`.
std::string path_from(const Location& location, const std::string& path);

// Throws InputError, at the place that names it, for a file that is not there.
void expect_file(const YamlNode& naming, const std::string& path);

}  // namespace misstep
