#include "url.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "escapes.hpp"
#include "misstep/core/text.hpp"

namespace misstep {

std::optional<Url> parse_url(std::string_view text) {
  static const RE2 shape(
      R"((?s)([a-zA-Z][a-zA-Z0-9]*)://(?:([^/?#\\]*)@)?((?:\[([0-9a-fA-F:.]+)\]|([\w.-]+))(?::(\d{1,5}))?)([/?#].*)?)",
      RE2::Latin1);
  Url url;
  std::string address, name, port;
  if (!RE2::FullMatch(text, shape, &url.scheme, &url.credentials, &url.authority, &address, &name, &port,
                      &url.path)) {
    return std::nullopt;
  }
  url.scheme = lowered(url.scheme);
  url.credentials = percent_decoded(url.credentials);
  url.host = lowered(address + name);
  const std::int64_t number = parse_integer(port).value_or(url.scheme == "http"    ? 80
                                                           : url.scheme == "https" ? 443
                                                                                   : 0);
  if (number > 65535) return std::nullopt;
  url.port = static_cast<std::uint16_t>(number);
  return url;
}

std::string fit_for_url(std::string_view text) {
  std::string fit;
  for (const char letter : text) {
    if (letter > ' ' && letter < '\x7f' &&
        std::string_view("\"<>\\^`{|}").find(letter) == std::string_view::npos) {
      fit += letter;
    } else {
      fit += percent_encoded(std::string_view(&letter, 1));
    }
  }
  return fit;
}

bool is_http_token(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view("!#$%&'*+-.^_`|~").find(letter) != std::string_view::npos;
  });
}

}  // namespace misstep
