#pragma once

#include <string>
#include <string_view>

#include <curl/curl.h>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

struct Failure {
  Fate fate = Fate::closed;
  std::string problem;
};

// What a transfer's error means for its request. `detail` is libcurl's message, and may be empty.
Failure failure_of(CURLcode result, std::string_view detail, bool began_to_send);

}  // namespace misstep::drivers
