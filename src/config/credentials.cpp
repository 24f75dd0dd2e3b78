#include "credentials.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

using WordList = std::initializer_list<std::string_view>;

// "X-APIKey2" gives x, apikey; "accessToken" gives access, token.
std::vector<std::string> words_of_name(std::string_view name) {
  std::vector<std::string> words;
  unsigned char before = 0;
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0))
        words.emplace_back();
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

bool describes(std::string_view word) {
  return is_one_of(word,
                   {"id",       "ids",      "name",     "type",    "kind",   "state",     "status", "count",
                    "attempts", "failures", "tries",    "left",    "limit",  "remaining", "length", "policy",
                    "required", "enabled",  "valid",    "expires", "expiry", "expired",   "ttl",    "at",
                    "in",       "time",     "date",     "url",     "uri",    "endpoint",  "path",   "file",
                    "scope",    "version",  "error",    "message", "reason", "balance",   "amount", "symbol",
                    "usage",    "user",     "username", "email",   "method", "expiration"});
}

Secrecy secrecy_of_word(std::string_view before, std::string_view word, bool is_last) {
  const auto ends_in = [&](WordList endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
  };
  if (ends_in({"password", "passwords", "passwd", "passphrase", "passcode", "pwd"}) ||
      (is_last && is_one_of(word, {"pass", "pw", "pin", "otp"})) || (before == "pin" && word == "code")) {
    return Secrecy::password;
  }
  // These mark a place in a list, or tell one request from another, and open nothing.
  if (word == "token" && is_one_of(before, {"page", "next", "pagination", "continuation", "cursor", "sync",
                                            "idempotency", "fencing", "lock"})) {
    return Secrecy::none;
  }
  const bool opens_something =
      word == "key" &&
      is_one_of(before, {"api", "private", "access", "auth", "session", "subscription", "license", "signing",
                         "encryption", "master", "app", "application", "functions", "admin", "service"});
  return opens_something ||
                 ends_in({"token", "secret", "apikey", "secretkey", "privatekey", "accesskey", "credential",
                          "credentials", "jwt"}) ||
                 (is_last &&
                  is_one_of(word, {"auth", "authentication", "csrf", "xsrf", "secrets", "signature", "sig"}))
             ? Secrecy::token
             : Secrecy::none;
}

Secrecy secrecy_by_looks(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  if (words.empty() || describes(words.back())) return Secrecy::none;
  for (std::size_t index = words.size(); index-- > 0;) {
    const Secrecy secrecy =
        secrecy_of_word(index > 0 ? words[index - 1] : "", words[index], index + 1 == words.size());
    if (secrecy != Secrecy::none) return secrecy;
  }
  return Secrecy::none;
}

}  // namespace

Secrecy secrecy_of(const Config& config, std::string_view name) {
  const auto is_it = [&](const std::string& declared) { return folded(declared) == folded(name); };
  return std::ranges::any_of(config.secret_names, is_it) ? Secrecy::declared : secrecy_by_looks(name);
}

bool is_named_like_a_secret(std::string_view name) {
  return secrecy_by_looks(name) != Secrecy::none;
}

bool is_descriptive(std::string_view name) {
  const std::vector<std::string> words = words_of_name(name);
  return !words.empty() && describes(words.back());
}

bool is_credential(const Config& config, Secrecy secrecy, std::string_view name, std::string_view value) {
  if (secrecy == Secrecy::none || is_one_of(value, {"", "true", "false", "null"})) return false;
  return secrecy == Secrecy::declared ||
         !(is_too_common_to_mask(value) || config.test_data.values.contains(value) ||
           config.test_data.fields.contains(name));
}

bool is_known_credential_header(const Config& config, std::string_view name) {
  static constexpr std::array<std::string_view, 16> usual{"authorization",  "proxy-authorization",
                                                          "cookie",         "set-cookie",
                                                          "x-api-key",      "api-key",
                                                          "apikey",         "x-auth-token",
                                                          "x-access-token", "x-session-token",
                                                          "x-csrf-token",   "x-xsrf-token",
                                                          "x-goog-api-key", "x-amz-security-token",
                                                          "private-token",  "x-vault-token"};
  const auto is_it = [&](std::string_view known) { return equal_ignoring_case(known, name); };
  return std::ranges::any_of(usual, is_it) || std::ranges::any_of(config.secret_names, is_it);
}

bool is_credential_header(const Config& config, std::string_view name) {
  return is_known_credential_header(config, name) || secrecy_of(config, name) != Secrecy::none;
}

bool is_too_common_to_mask(std::string_view value) {
  static constexpr std::array<std::string_view, 6> common{"true", "false", "null", "none", "bearer", "basic"};
  return value.size() < 4 ||
         std::ranges::any_of(common, [&](auto word) { return equal_ignoring_case(word, value); });
}

bool is_ordinary(std::string_view value) {
  constexpr std::size_t longest_number = 5, longest_word = 10;
  const auto only = [&](std::string_view letters) {
    return value.find_first_not_of(letters) == std::string_view::npos;
  };
  return value.size() <= longest_number ||
         (value.size() <= longest_word &&
          (only("abcdefghijklmnopqrstuvwxyz-_ ") || only("ABCDEFGHIJKLMNOPQRSTUVWXYZ-_ ")));
}

bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words) {
  const std::string letters = folded(name);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return letters.find(word) != std::string::npos; });
}

}  // namespace misstep
