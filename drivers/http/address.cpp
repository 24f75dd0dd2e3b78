#include "address.hpp"

#include <algorithm>

#include <boost/asio/ip/address.hpp>

#include "misstep/core/text.hpp"

namespace misstep::drivers {

// A URL that cannot be parsed leaves no host, and libcurl then refuses the request.
Address::Address(const std::string& url)
    : origin_(url.substr(0, url.find_first_of("/?#", std::string_view("https://").size())) + '/') {
  curl_url_set(get(), CURLUPART_URL, url.c_str(), CURLU_PATH_AS_IS);
}

bool Address::move_to(const std::string& url) {
  // libcurl does not check a part that is set alone, and lowers its escapes, which would spoil a signature.
  const auto needs_parsing = [](char letter) { return letter <= ' ' || letter == '%' || letter == '#'; };
  if (!url.starts_with(origin_) || url.ends_with('?') || std::ranges::any_of(url, needs_parsing))
    return false;
  const std::size_t path = origin_.size() - 1;
  const std::size_t query = url.find('?', path);
  if (query == std::string::npos) {
    curl_url_set(get(), CURLUPART_PATH, &url[path], 0);
    curl_url_set(get(), CURLUPART_QUERY, nullptr, 0);
  } else {
    curl_url_set(get(), CURLUPART_PATH, url.substr(path, query - path).c_str(), 0);
    curl_url_set(get(), CURLUPART_QUERY, &url[query + 1], 0);
  }
  return true;
}

bool Address::is_this_machine() const {
  char* part = nullptr;
  if (curl_url_get(get(), CURLUPART_HOST, &part, 0) != CURLUE_OK) return false;
  std::string host = lowered(part);
  curl_free(part);
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  boost::system::error_code is_a_name;
  const auto address = boost::asio::ip::make_address(host, is_a_name);
  if (is_a_name) return host == "localhost" || host.ends_with(".localhost");
  return address.is_loopback() || address.is_unspecified();
}

}  // namespace misstep::drivers
