#include "origin.hpp"

#include <algorithm>

#include "availability.hpp"
#include "credentials.hpp"
#include "misstep/core/text.hpp"
#include "names.hpp"
#include "url.hpp"

namespace misstep {
namespace {

// Only `env` and `pooled` can name a host, so it is known before the run.
std::optional<Url> opening_of(const Template& url, const Scope& scope) try {
  std::string text;
  for (const Template::Part& part : url.parts) {
    text += part.literal;
    if (text.find_first_of("/?#", text.find("//") + 2) != std::string::npos || !part.placeholder) break;
    text += percent_encoded(to_text(part.placeholder->evaluate(scope)));
  }
  return parse_url(text);
} catch (const InputError&) {
  return std::nullopt;
}

bool is_kept_by_login(const ConfigReading& reading, std::string_view name) {
  const YamlNode* login = node_of(reading.top, Role::login);
  return login != nullptr && std::ranges::any_of(login->one_or_many(), [&](const YamlNode& request) {
           const YamlNode* keep = given(request, "keep");
           return keep != nullptr && keep->find(name) != nullptr;
         });
}

}  // namespace

bool leaves_the_target(const ConfigReading& reading, const RequestSpec& spec) {
  const std::optional<Url> target = parse_url(reading.config.origin);
  if (!target || !reading.config.endpoint.is_http() || spec.send.parts.empty() ||
      !spec.send.parts.front().literal.starts_with("http")) {
    return false;
  }
  const Config config{.model = reading.config.model, .environment = reading.environment};
  const auto is_elsewhere = [&](const std::string& pooled) {
    const Identity identity{.pooled = pooled};
    const RequestContext context{.config = &config, .sequence = &identity};
    const std::optional<Url> url =
        reading.diagnostics.has_errors() ? std::nullopt : opening_of(spec.send, RequestScope(context));
    return !url || url->scheme != target->scheme || url->host != target->host || url->port != target->port;
  };
  const std::vector<std::string>& pool = reading.config.pool;
  return pool.empty() ? is_elsewhere({}) : std::ranges::any_of(pool, is_elsewhere);
}

bool carries_a_credential(const ConfigReading& reading, std::string_view name, const Template& value) {
  const auto is_secret = [&](const std::string& kept) {
    return value.uses(kept) &&
           (secrecy_of(reading.config, kept) != Secrecy::none || is_kept_by_login(reading, kept));
  };
  return is_credential_header(reading.config, name) || value.uses("env") ||
         std::ranges::any_of(reading.config.kept_names, is_secret);
}

}  // namespace misstep
