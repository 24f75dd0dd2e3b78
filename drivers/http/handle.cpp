#include "handle.hpp"

#include <cstdlib>
#include <utility>

#include "../common/system.hpp"
#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

curl_off_t count_of(CURL* handle, CURLINFO what) {
  curl_off_t count = 0;
  curl_easy_getinfo(handle, what, &count);
  return count;
}

}  // namespace

Handle::Handle(const Endpoint& endpoint, CURLSH* connections) : proxy_is_given_(!endpoint.proxy.empty()) {
  set(CURLOPT_ERRORBUFFER, error_.data());
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_SHARE, connections);
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_PATH_AS_IS, 1L);
  set(CURLOPT_COOKIEFILE, "");
  set(CURLOPT_ACCEPT_ENCODING, "");  // a server may compress where the request says nothing about it
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  // Otherwise giving up on a request would block until its name lookup ends.
  set(CURLOPT_QUICK_EXIT, 1L);
  if (proxy_is_given_) {
    set(CURLOPT_PROXY, endpoint.proxy.c_str());
    set(CURLOPT_NOPROXY, "");
  }
  set_tls(endpoint.tls);
}

void Handle::set_tls(const Endpoint::Tls& tls) {
  // With a folder of authorities besides their bundle, libcurl parses the bundle for every connection.
  set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  if (const std::string file = authorities_file(tls); !file.empty()) set(CURLOPT_CAINFO, file.c_str());
  if (!tls.cert.empty()) set(CURLOPT_SSLCERT, tls.cert.c_str());
  if (!tls.key.empty()) set(CURLOPT_SSLKEY, tls.key.c_str());
  if (!tls.cert.empty()) set(CURLOPT_KEYPASSWD, "");  // never ask at the terminal
  set(CURLOPT_SSL_VERIFYPEER, tls.verify ? 1L : 0L);
  set(CURLOPT_SSL_VERIFYHOST, tls.verify ? 2L : 0L);
}

void Handle::prepare(const Request& request, bool streamed) {
  const std::string& method = request.method;
  using namespace std::string_view_literals;
  const bool expects_content = method == "POST"sv || method == "PUT"sv || method == "PATCH"sv;
  const Content content = !request.body.empty() ? Content::some
                          : expects_content     ? Content::empty
                                                : Content::none;
  set_url(request.url);
  if (content != content_ || method != method_) set_method(method, content);
  if (content != content_ || request.headers != headers_) set_headers(request.headers, content);
  content_ = content;
  if (content == Content::some) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    set(CURLOPT_POSTFIELDS, streamed ? nullptr : request.body.data());
  }
}

void Handle::set_url(const std::string& url) {
  if (address_ && address_->move_to(url)) return;
  set(CURLOPT_URL, static_cast<const char*>(nullptr));  // libcurl's spelling of the one before
  set(CURLOPT_CURLU, address_.emplace(url).get());
  // "*" is no proxy, and null leaves the choice to the environment.
  if (!proxy_is_given_) set(CURLOPT_NOPROXY, address_->is_this_machine() ? "*" : nullptr);
}

bool Handle::may_use_proxy() const {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  return proxy_is_given_ || (!address_->is_this_machine() &&
                             (is_set("http_proxy") || is_set("all_proxy") || is_set("ALL_PROXY")));
}

void Handle::set_method(const std::string& method, Content content) {
  method_ = method;
  set(content == Content::some ? CURLOPT_POST : CURLOPT_HTTPGET, 1L);
  set(CURLOPT_NOBODY, method == "HEAD" ? 1L : 0L);
  set(CURLOPT_CUSTOMREQUEST, method.c_str());
}

void Handle::set_headers(const Headers& headers, Content content) {
  headers_ = headers;
  header_lines_.reset();
  const auto add = [&](const std::string& line) {
    header_lines_.reset(curl_slist_append(header_lines_.release(), line.c_str()));
  };
  // To libcurl, "Name:" removes a header of its own, and "Name;" sends an empty one.
  const auto by_default = [&](const std::string& name, const char* value) {
    if (find_header(headers, name) == nullptr) add(name + ':' + value);
  };
  const char* cookies = nullptr;  // libcurl puts them on one line with the jar's
  for (const auto& [name, value] : headers) {
    if (!value.empty() && equal_ignoring_case(name, "Cookie")) {
      cookies = value.c_str();
    } else {
      add(std::string(name).append(value.empty() ? ";" : ": ") + value);
    }
  }
  set(CURLOPT_COOKIE, cookies);
  by_default("Accept-Encoding", "");
  by_default("User-Agent", " misstep");
  if (content == Content::empty) by_default("Content-Length", " 0");
  if (content == Content::some) {
    by_default("Content-Type", "");
    by_default("Expect", "");
  }
  set(CURLOPT_HTTPHEADER, header_lines_.get());
}

void Handle::load_cookies(CookieLines lines) {
  if (lines == loaded_cookies_) return;
  loaded_cookies_ = std::move(lines);
  set(CURLOPT_COOKIELIST, "ALL");
  for (const std::string& line : loaded_cookies_) set(CURLOPT_COOKIELIST, line.c_str());
}

const CookieLines& Handle::reread_cookies() {
  curl_slist* first = nullptr;
  curl_easy_getinfo(get(), CURLINFO_COOKIELIST, &first);
  const List owner(first, curl_slist_free_all);
  loaded_cookies_.clear();
  for (const curl_slist* item = first; item != nullptr; item = item->next) {
    loaded_cookies_.emplace_back(item->data);
  }
  return loaded_cookies_;
}

int Handle::status() const {
  long code = 0;
  curl_easy_getinfo(get(), CURLINFO_RESPONSE_CODE, &code);
  return static_cast<int>(code);
}

bool Handle::uses_http2() const {
  long version = 0;
  curl_easy_getinfo(get(), CURLINFO_HTTP_VERSION, &version);
  return version == CURL_HTTP_VERSION_2_0;
}

std::size_t Handle::body_bytes_sent() const {
  return static_cast<std::size_t>(count_of(get(), CURLINFO_SIZE_UPLOAD_T));
}

bool Handle::has_announced_body() const {
  return status() == 204 || status() == 304 ||
         count_of(get(), CURLINFO_SIZE_DOWNLOAD_T) == count_of(get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
}

bool Handle::lacks_body_bytes() const {
  return count_of(get(), CURLINFO_SIZE_DOWNLOAD_T) < count_of(get(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
}

}  // namespace misstep::drivers
