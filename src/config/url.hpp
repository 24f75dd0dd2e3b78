#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace misstep {

struct Url {
  std::string scheme;       // in lower case
  std::string credentials;  // "user:password", decoded
  std::string authority;    // the host and port as written
  std::string host;         // in lower case; an IPv6 address has no brackets
  std::uint16_t port = 0;   // 0 where none is given and the scheme has no usual one
  std::string path;         // with the query

  std::string origin() const { return scheme + "://" + authority; }
};

std::optional<Url> parse_url(std::string_view text);

// Encodes the bytes that can stand nowhere in a URL, and leaves its punctuation and escapes as they are.
std::string fit_for_url(std::string_view text);

// Whether `text` can be an HTTP method, or a header's name.
bool is_http_token(std::string_view text);

}  // namespace misstep
