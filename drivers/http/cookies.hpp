#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// Cookies as libcurl lists them: one line each, in the Netscape file format.
using CookieLines = std::vector<std::string>;

// Keeps each session's cookies between requests. libcurl parses them, and decides where they are sent.
class CookieJars {
 public:
  // The session's own cookies, and those of the login that it has none of the same name for. The request's
  // own Cookie header takes the place of either.
  CookieLines of(const Request& request) const;

  // Takes over what one reply changed, and only that: the session's requests may overlap.
  void update(SessionId session, const CookieLines& before, const CookieLines& after);

  void adopt_login(SessionId session);
  void forget(SessionId session) { jars_.erase(session); }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::string path;

    auto operator<=>(const Key&) const = default;
  };
  // An empty line is a cookie that the server took away, which must not come back from the login.
  using Jar = std::map<Key, std::string>;

  static Key key_of(const std::string& line);
  void drop_copies_of(const std::string& line);
  const Jar& jar(SessionId session) const;

  std::unordered_map<SessionId, Jar> jars_;
};

}  // namespace misstep::drivers
