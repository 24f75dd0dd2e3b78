#pragma once

#include <memory>
#include <string>

#include <curl/curl.h>

namespace misstep::drivers {

// A URL in libcurl's parsed form. Parsing one and spelling it out again is a twentieth of a request's cost,
// so the next one on the same origin only replaces the path and the query.
class Address {
 public:
  explicit Address(const std::string& url);

  // False where `url` needs an address of its own.
  bool move_to(const std::string& url);

  CURLU* get() const { return parsed_.get(); }
  bool is_this_machine() const;

 private:
  std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed_{curl_url(), curl_url_cleanup};
  std::string origin_;  // with its final "/"
};

}  // namespace misstep::drivers
