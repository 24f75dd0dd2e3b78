#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

#include "document.hpp"
#include "misstep/core/text.hpp"
#include "reading.hpp"
#include "url.hpp"

namespace misstep {
namespace {

using Scheme = Endpoint::Scheme;

constexpr double rate_off_loopback = 50;
constexpr const char* target_forms =
    "write http://HOST:PORT, https://HOST, tcp://HOST:PORT, tls://HOST:PORT, unix://PATH or exec:COMMAND";

bool is_loopback(const std::string& host) {
  static const RE2 loopback(R"((.+\.)?localhost|127(\.\d+){3}|::1)");
  return RE2::FullMatch(host, loopback);
}

std::optional<Scheme> network_scheme(std::string_view name) {
  if (name == "http") return Scheme::http;
  if (name == "https") return Scheme::https;
  if (name == "tcp") return Scheme::tcp;
  return name == "tls" ? std::optional(Scheme::tls) : std::nullopt;
}

// The messages do not quote the target, which may hold a password.
void read_address(ConfigReading& reading, const std::string& text, const Location& location) {
  const std::optional<Url> url = parse_url(text);
  const std::optional<Scheme> scheme = url ? network_scheme(url->scheme) : std::nullopt;
  if (!scheme)
    throw InputError(location, "the target is not an address that misstep can reach", target_forms);
  Endpoint& endpoint = reading.config.endpoint;
  const std::string base = url->path.substr(0, url->path.find_last_not_of('/') + 1);
  endpoint = {
      .scheme = *scheme, .text = url->origin() + fit_for_url(base), .host = url->host, .port = url->port};
  if (url->port == 0) throw InputError(location, "the target has no port", target_forms);
  if (base.find_first_of("?#") != std::string::npos) {
    throw InputError(location, "the target has a query or a fragment", "put it in each request's path");
  }
  if (!endpoint.is_http() && !(base.empty() && url->credentials.empty())) {
    throw InputError(location, "a socket's target is a host and a port alone",
                     "send credentials with 'connect'");
  }
  if (!url->credentials.empty()) {
    const bool has_password = url->credentials.find(':') != std::string::npos;
    reading.target_credentials =
        reading.hide("target credentials", url->credentials + (has_password ? "" : ":"), location);
  }
  reading.config.origin = url->origin();
  if (!is_loopback(url->host)) reading.config.rate = rate_off_loopback;
}

// `location` has no file where the target comes from the command line.
void read_endpoint(ConfigReading& reading, const std::string& text, const Location& location) {
  constexpr std::string_view exec = "exec:", unix_socket = "unix://";
  Endpoint& endpoint = reading.config.endpoint;
  if (text.starts_with(exec)) {
    endpoint = {.scheme = Scheme::exec, .text = text, .path = std::string(trimmed(text.substr(exec.size())))};
    endpoint.folder = std::filesystem::absolute(location.file ? folder_of(location) / "." : ".");
  } else if (text.starts_with(unix_socket)) {
    endpoint = {.scheme = Scheme::unix_socket, .text = text, .path = text.substr(unix_socket.size())};
    if (location.file && !endpoint.path.empty()) endpoint.path = path_from(location, endpoint.path);
  } else {
    return read_address(reading, text, location);
  }
  if (endpoint.path.empty()) throw InputError(location, "the target ends after its scheme", target_forms);
}

void read_tls(ConfigReading& reading, const YamlNode& node) {
  static const std::array<std::string, 4> keys{"ca", "cert", "key", "verify"};
  if (!expect_map(node, "tls", reading.diagnostics)) return;
  expect_keys(node, keys, reading.diagnostics);
  const auto file = [&](std::string_view key) {
    const YamlNode* name = given(node, key);
    const auto path = name != nullptr ? reading.setting(*name) : std::nullopt;
    return path ? path_from(name->location, *path) : std::string();
  };
  Endpoint::Tls& tls = reading.config.endpoint.tls;
  tls = {file("ca"), file("cert"), file("key")};
  if (const YamlNode* verify = given(node, "verify"))
    tls.verify = expect_boolean(*verify, reading.diagnostics) != false;
  if (const YamlNode* key = given(node, "key"); key != nullptr && given(node, "cert") == nullptr) {
    reading.diagnostics.error(key->location, "a key needs its certificate", "add 'cert'");
  }
}

void read_proxy(ConfigReading& reading, const YamlNode& node) {
  const std::optional<std::string> proxy = reading.setting(node);
  if (!proxy || proxy->empty()) return;
  const std::optional<Url> url =
      parse_url(proxy->find("://") == std::string::npos ? "http://" + *proxy : *proxy);
  if (!url)
    return reading.diagnostics.error(node.location, "the proxy is not a URL", "write http://HOST:PORT");
  if (reading.target_known && !reading.config.endpoint.is_http()) {
    reading.diagnostics.error(node.location, "only HTTP can go through a proxy", "remove 'proxy'");
  }
  if (!url->credentials.empty()) reading.hide("proxy credentials", url->credentials, node.location);
  reading.config.endpoint.proxy = *proxy;
}

// Commands that send nothing go on without the address, so the protocol is taken from what is written.
void assume_protocol(ConfigReading& reading, const std::string& written) {
  const bool socket = given(reading.top, "frame") != nullptr || written.starts_with("tcp:") ||
                      written.starts_with("tls:") || written.starts_with("unix:");
  reading.config.endpoint.scheme = written.starts_with("exec:") ? Scheme::exec
                                   : socket                     ? Scheme::tcp
                                                                : Scheme::http;
}

}  // namespace

void read_target(ConfigReading& reading) {
  const YamlNode* node = reading.overrides.target.empty() ? given(reading.top, "target") : nullptr;
  try {
    if (node == nullptr && reading.overrides.target.empty()) {
      reading.diagnostics.add({reading.overrides.offline ? Severity::warning : Severity::error,
                               {reading.top.location.file},
                               "the config has no 'target'",
                               "add one, as in 'target: http://127.0.0.1:8080', or pass --target"});
    } else if (const auto text = node != nullptr ? reading.setting(*node) : reading.overrides.target) {
      read_endpoint(reading, std::string(trimmed(*text)), node != nullptr ? node->location : Location());
      reading.target_known = true;
    }
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) reading.diagnostics.add(diagnostic);
  }
  if (!reading.target_known)
    assume_protocol(reading, node != nullptr ? node->text : reading.overrides.target);
  if (const YamlNode* tls = given(reading.top, "tls")) read_tls(reading, *tls);
  if (const YamlNode* proxy = given(reading.top, "proxy")) read_proxy(reading, *proxy);
}

}  // namespace misstep
