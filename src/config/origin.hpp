#pragma once

#include "reading.hpp"

// Keeps the target's credentials from other origins.
namespace misstep {

// Whether a request's whole URL is, or may be, on another origin than the target's.
bool leaves_the_target(const ConfigReading& reading, const RequestSpec& spec);

// Whether a top-level header is named like a credential, or holds a value that is masked as one.
bool carries_a_credential(const ConfigReading& reading, std::string_view name, const Template& value);

}  // namespace misstep
