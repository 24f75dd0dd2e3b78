#pragma once

#include <string>
#include <string_view>

#include <curl/curl.h>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

inline constexpr std::string_view proxy_problem =
    "the proxy answers 407, so it wants credentials; give them as in `proxy: http://USER:PASSWORD@HOST:PORT`";

struct Failure {
  Fate fate = Fate::closed;
  std::string problem;
};

// What a transfer's error means for its request. `detail` is libcurl's message, and may be empty.
Failure failure_of(CURLcode result, std::string_view detail, bool began_to_send);

}  // namespace misstep::drivers
