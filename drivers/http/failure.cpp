#include "failure.hpp"

#include <fmt/core.h>

#include "../common/problems.hpp"

namespace misstep::drivers {
namespace {

bool is_malformed_reply(CURLcode result, std::string_view detail) {
  // A broken chunk and endless headers have no code of their own, and an endless header is "out of memory".
  const auto says = [&](std::string_view words) { return detail.find(words) != std::string_view::npos; };
  return result == CURLE_WEIRD_SERVER_REPLY || result == CURLE_UNSUPPORTED_PROTOCOL ||
         result == CURLE_BAD_CONTENT_ENCODING || result == CURLE_FILESIZE_EXCEEDED ||
         result == CURLE_OUT_OF_MEMORY || says("chunked-encoding") || says("Too large");
}

}  // namespace

Failure failure_of(CURLcode result, std::string_view detail, bool began_to_send) {
  if (detail.empty()) detail = curl_easy_strerror(result);
  if (result == CURLE_PEER_FAILED_VERIFICATION) return {Fate::unusable, untrusted_problem(detail)};
  if (is_certificate_alert(detail)) return {Fate::unusable, turned_away_problem(detail)};
  if (result == CURLE_SSL_CERTPROBLEM || result == CURLE_SSL_CACERT_BADFILE) {
    return {Fate::unusable, fmt::format("a file named under `tls` cannot be used: {}", detail)};
  }
  if (!began_to_send) return {Fate::not_sent, std::string(detail)};
  if (is_malformed_reply(result, detail)) {
    return {Fate::malformed, fmt::format("the reply is not valid HTTP: {}", detail)};
  }
  // Whatever libcurl says by now may be about its attempt to send the request again.
  return {Fate::closed, std::string(closed_problem)};
}

}  // namespace misstep::drivers
