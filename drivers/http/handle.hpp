#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <curl/curl.h>

#include "address.hpp"
#include "cookies.hpp"
#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// A libcurl easy handle that serves one request after another, and is told only what changes between them.
class Handle {
 public:
  Handle(const Endpoint& endpoint, CURLSH* connections);

  CURL* get() const { return easy_.get(); }

  template <typename Setting>
  void set(CURLoption option, Setting setting) {
    curl_easy_setopt(get(), option, setting);
  }

  // With `streamed`, the body comes from the read callback. The request outlives the transfer.
  void prepare(const Request& request, bool streamed);

  void load_cookies(CookieLines lines);
  const CookieLines& loaded_cookies() const { return loaded_cookies_; }
  const CookieLines& reread_cookies();

  bool may_use_proxy() const;

  int status() const;
  bool uses_http2() const;
  std::size_t body_bytes_sent() const;
  bool has_announced_body() const;  // all of it; false where the reply announced no length
  bool lacks_body_bytes() const;    // of those that the reply announced
  std::string_view error() const { return error_.data(); }

 private:
  using List = std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)>;
  enum class Content { none, empty, some };  // `empty` is none, for a method that expects some

  void set_tls(const Endpoint::Tls& tls);
  void set_url(const std::string& url);
  void set_method(const std::string& method, Content content);
  void set_headers(const Headers& headers, Content content);

  std::array<char, CURL_ERROR_SIZE> error_{};
  List header_lines_{nullptr, curl_slist_free_all};
  std::optional<Address> address_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};

  bool proxy_is_given_;
  std::string method_;
  std::optional<Content> content_;
  Headers headers_;
  CookieLines loaded_cookies_;
};

}  // namespace misstep::drivers
