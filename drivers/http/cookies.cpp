#include "cookies.hpp"

#include <algorithm>

#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

// A server that sets a cookie of a new name in every reply must not fill the memory.
constexpr std::size_t most_cookies_in_a_jar = 300;

bool holds(const CookieLines& lines, const std::string& line) {
  return std::ranges::find(lines, line) != lines.end();
}

bool names_cookie(std::string_view header, std::string_view name) {
  return std::ranges::any_of(split(header, ';'), [&](std::string_view pair) {
    return trimmed(pair.substr(0, pair.find('='))) == name;
  });
}

std::string_view value_in(std::string_view line) {
  return line.substr(line.rfind('\t') + 1);
}

}  // namespace

CookieLines CookieJars::of(const Request& request) const {
  CookieLines lines;
  if (jars_.empty()) return lines;
  const Jar& own = jar(request.channel.session);
  for (const auto& [key, line] : jar(login_session)) {
    const auto rival = own.lower_bound({.name = key.name});
    if (!line.empty() && (rival == own.end() || rival->first.name != key.name)) lines.push_back(line);
  }
  for (const auto& [key, line] : own) {
    if (!line.empty()) lines.push_back(line);
  }
  if (const std::string* given = find_header(request.headers, "Cookie")) {
    std::erase_if(lines, [&](const std::string& line) { return names_cookie(*given, key_of(line).name); });
  }
  return lines;
}

void CookieJars::adopt_login(SessionId session) {
  const auto own = jars_.find(session);
  if (own == jars_.end() || session == login_session) return;
  for (const auto& given : jar(login_session)) {
    std::erase_if(own->second, [&](const auto& cookie) { return cookie.first.name == given.first.name; });
  }
}

// A server that prolongs a cookie in every reply leaves a copy of the login's in every jar.
void CookieJars::drop_copies_of(const std::string& line) {
  const Key key = key_of(line);
  for (auto& [session, cookies] : jars_) {
    const auto copy = cookies.find(key);
    if (copy != cookies.end() && value_in(copy->second) == value_in(line)) cookies.erase(copy);
  }
}

void CookieJars::update(SessionId session, const CookieLines& before, const CookieLines& after) {
  Jar& own = jars_[session];
  for (const std::string& line : before) {
    if (holds(after, line)) continue;
    if (session == login_session) drop_copies_of(line);
    own[key_of(line)].clear();
  }
  for (const std::string& line : after) {
    if (!holds(before, line)) own[key_of(line)] = line;
  }
  if (own.size() > most_cookies_in_a_jar)
    std::erase_if(own, [](const auto& it) { return it.second.empty(); });
  while (own.size() > most_cookies_in_a_jar) own.erase(own.begin());
}

CookieJars::Key CookieJars::key_of(const std::string& line) {
  constexpr std::string_view http_only = "#HttpOnly_";
  auto fields =
      split(std::string_view(line).substr(line.starts_with(http_only) ? http_only.size() : 0), '\t');
  fields.resize(7);  // domain, subdomains, path, secure, expiry, name, value
  return {std::string(fields[5]), std::string(fields[0]), std::string(fields[2])};
}

const CookieJars::Jar& CookieJars::jar(SessionId session) const {
  static const Jar empty;
  const auto found = jars_.find(session);
  return found == jars_.end() ? empty : found->second;
}

}  // namespace misstep::drivers
