#pragma once

#include "availability.hpp"

namespace misstep {

// Each header's value, or nothing for one that is set to null.
using HeaderEdits = std::vector<std::pair<std::string, std::optional<Template>>>;

HeaderEdits read_headers(ConfigReading& reading, const YamlNode& node);

// Reads what a request sends, but for its headers: `send`, `json`, `form`, `body`, `hex` and `command`.
void read_payload(ConfigReading& reading, const RequestPlace& place, RequestSpec& spec);

}  // namespace misstep
