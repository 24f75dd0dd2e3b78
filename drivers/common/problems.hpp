#pragma once

#include <string>
#include <string_view>

#include <fmt/core.h>

#include "misstep/core/driver.hpp"

// What every driver says, in the same words, when a request fails.
namespace misstep::drivers {

inline constexpr std::string_view broken_off_problem = "broken off on purpose";
inline constexpr std::string_view closed_problem = "the connection ended before a whole reply";

inline std::string no_connection_problem(Duration timeout) {
  return fmt::format("no connection within {}", to_text(timeout));
}

inline std::string no_reply_problem(Duration timeout) {
  return fmt::format("no whole reply within {}", to_text(timeout));
}

inline std::string too_large_problem() {
  return fmt::format("the reply is larger than {} MiB", most_reply_bytes >> 20);
}

inline std::string untrusted_problem(std::string_view cause) {
  return fmt::format(
      "the target's certificate is not trusted ({}); check the host's name, or name its authority with "
      "`tls: {{ca: FILE}}`",
      cause);
}

inline std::string turned_away_problem(std::string_view cause) {
  return fmt::format(
      "the target wants a client certificate that it trusts ({}); give one with "
      "`tls: {{cert: FILE, key: FILE}}`",
      cause);
}

// Whether an error from OpenSSL is the peer's alert about our certificate.
inline bool is_certificate_alert(std::string_view error) {
  const auto alert = error.find("alert ");
  return alert != std::string_view::npos && (error.find("certificate", alert) != std::string_view::npos ||
                                             error.find("unknown ca", alert) != std::string_view::npos);
}

}  // namespace misstep::drivers
