#pragma once

#include <array>
#include <string_view>

namespace misstep {

// What a request is for, in the order in which they first run.
enum class Role {
  login,
  greeting,
  connect,
  setup,
  create,
  event,
  observe,
  advance,
  cleanup,
  teardown,
  restart,
  gauges
};

// Where the config has the requests of each.
inline constexpr std::array<std::string_view, 12> role_keys{"login",   "greeting", "connect", "setup",
                                                            "create",  "events",   "observe", "advance",
                                                            "cleanup", "teardown", "restart", "gauges"};

inline std::string_view to_text(Role role) {
  return role_keys.at(static_cast<std::size_t>(role));
}

}  // namespace misstep
