#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "misstep/core/diagnostic.hpp"
#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// The usual soft limit of 1,024 files is too low for a thousand sequences at once.
inline void allow_many_connections() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

inline void reset_on_close(int socket) {
  const linger none{.l_onoff = 1, .l_linger = 0};
  setsockopt(socket, SOL_SOCKET, SO_LINGER, &none, sizeof none);
}

// Empty for the system's own authorities.
inline std::string authorities_file(const Endpoint::Tls& tls) {
  const char* usual = std::getenv("SSL_CERT_FILE");
  return tls.ca.empty() && usual != nullptr && access(usual, R_OK) == 0 ? usual : tls.ca;
}

inline void require_tls_files(const Endpoint::Tls& tls) {
  for (const std::string& path : {tls.ca, tls.cert, tls.key}) {
    if (path.empty() || (access(path.c_str(), R_OK) == 0 && !std::filesystem::is_directory(path))) continue;
    throw InputError({}, fmt::format("cannot read the file '{}', named under `tls`", path),
                     "paths are relative to the config that holds them");
  }
}

}  // namespace misstep::drivers
