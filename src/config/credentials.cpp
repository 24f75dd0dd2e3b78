#include "credentials.hpp"

#include <algorithm>
#include <array>

#include "misstep/core/text.hpp"

namespace misstep {

bool is_credential_header(const Config& config, std::string_view name) {
  static constexpr std::array<std::string_view, 16> usual{"authorization",  "proxy-authorization",
                                                          "cookie",         "set-cookie",
                                                          "x-api-key",      "api-key",
                                                          "apikey",         "x-auth-token",
                                                          "x-access-token", "x-session-token",
                                                          "x-csrf-token",   "x-xsrf-token",
                                                          "x-goog-api-key", "x-amz-security-token",
                                                          "private-token",  "x-vault-token"};
  const auto is_it = [&](std::string_view known) {
    return known.size() == name.size() && equal_ignoring_case(known, name);
  };
  return std::ranges::any_of(usual, is_it) || std::ranges::any_of(config.secret_headers, is_it);
}

bool is_named_like_a_secret(std::string_view name) {
  const std::string letters = folded(name);
  return mentions_any(name, {"passw", "passphrase", "secret", "token", "apikey", "credential"}) ||
         letters.ends_with("pass") || letters.ends_with("pin") || letters.ends_with("pwd");
}

bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::string letters = folded(name);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return letters.find(word) != std::string::npos; });
}

}  // namespace misstep
