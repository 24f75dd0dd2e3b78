#pragma once

#include <string>

namespace misstep {

// The text of a config as an error may quote it, in a CI log too: each credential that it spells out is
// starred over, so that all else keeps its line and column. The text need not be valid YAML.
std::string quotable_config(std::string text);

}  // namespace misstep
