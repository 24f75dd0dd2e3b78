#include <algorithm>

#include <fmt/core.h>

#include "escapes.hpp"
#include "misstep/config/binding.hpp"
#include "misstep/core/text.hpp"
#include "names.hpp"
#include "url.hpp"

namespace misstep {
namespace {

constexpr std::string_view line_breaks("\r\n\0", 3);
constexpr std::size_t usual_placeholder_bytes = 64;

// The message never quotes the value, which may be a secret.
[[noreturn]] void refuse_to_send(const Expression& placeholder, std::string_view why, std::string hint = {}) {
  throw Unsendable(
      placeholder.location(),
      fmt::format("the request is not sent, because {{{{{}}}}} {}", trimmed(placeholder.text()), why),
      std::move(hint));
}

Value value_to_send(const Expression& placeholder, const Scope& scope) {
  Value value = placeholder.evaluate(scope);
  if (value.is_null())
    refuse_to_send(placeholder, "is null", "keep a value for it first, or give a default with ?:");
  return value;
}

// Calls `append(placeholder, text)` for each value to be escaped, after adding what stands before it to
// `out`.
template <typename Append>
void fill(std::string& out, const Template& text, const Scope& scope, const Append& append) {
  for (const Template::Part& part : text.parts) {
    out += part.literal;
    if (!part.placeholder) continue;
    const Value value = value_to_send(*part.placeholder, scope);
    if (part.is_escaped) {
      out += to_text(value);
    } else if (const std::string* as_is = value.if_text()) {
      append(*part.placeholder, *as_is);
    } else {
      append(*part.placeholder, to_json(value));
    }
  }
}

std::string filled(const Template& text, const Scope& scope, std::string_view forbidden = {}) {
  std::string out;
  fill(out, text, scope, [&](const Expression& placeholder, const std::string& value) {
    if (value.find_first_of(forbidden) != std::string::npos)
      refuse_to_send(placeholder, "holds a line break or a NUL");
    out += value;
  });
  return out;
}

// A URL that a reply gave is followed only on the target's origin, since the credentials go with it.
std::string location_on_target(const Config& config, const Expression& placeholder,
                               const std::string& location) {
  if (location.find_first_of(line_breaks) != std::string::npos)
    refuse_to_send(placeholder, "holds a line break");
  const bool has_host = location.starts_with("//");
  if (!has_host && location.starts_with('/')) return config.origin + fit_for_url(location);
  const std::size_t mark = location.find_first_of(":/?#");
  if (!has_host && (mark == std::string::npos || location[mark] != ':')) {
    return config.endpoint.text + '/' + fit_for_url(location);
  }
  const std::string_view scheme = config.endpoint.scheme == Endpoint::Scheme::https ? "https" : "http";
  const std::optional<Url> url = parse_url(has_host ? fmt::format("{}:{}", scheme, location) : location);
  if (!url || url->scheme != scheme || url->host != config.endpoint.host ||
      url->port != config.endpoint.port) {
    refuse_to_send(placeholder,
                   fmt::format("leads to {}, away from the target", url ? url->origin() : "another place"),
                   "give the target as the system spells it, or keep only the path");
  }
  return config.origin + fit_for_url(url->path);
}

std::string filled_url(const Template& path, const Config& config, const Scope& scope) {
  std::string url;
  url.reserve(config.endpoint.text.size() + path.text.size() + usual_placeholder_bytes);
  const std::string& opening = path.parts.front().literal;
  if (opening.starts_with('/') || opening.starts_with('?')) url += config.endpoint.text;
  fill(url, path, scope, [&](const Expression& placeholder, const std::string& value) {
    if ((value.empty() || value == "." || value == "..") && url.find('?') == std::string::npos) {
      refuse_to_send(placeholder, fmt::format("is '{}', which would change the path", value));
    }
    url += url.empty() ? location_on_target(config, placeholder, value) : percent_encoded(value);
  });
  const bool runs_on_into_the_host = opening.empty() && url.size() > config.origin.size() &&
                                     url[config.origin.size()] != '/' && url[config.origin.size()] != '?';
  if (runs_on_into_the_host)
    refuse_to_send(*path.parts.front().placeholder, "is followed by more of a host's name");
  return url;
}

std::string filled_json(const JsonTemplate& json, const Scope& scope) {
  std::string out;
  for (const JsonTemplate::Part& part : json.parts) {
    out += part.literal;
    if (!part.placeholder) continue;
    const Value value = value_to_send(*part.placeholder, scope);
    if (part.inside_string) {
      const std::string quoted = to_json(to_text(value));
      out.append(quoted, 1, quoted.size() - 2);
    } else {
      out += to_json(value);
    }
  }
  return out;
}

std::string filled_form(const NamedTemplates& fields, const Scope& scope) {
  std::string out;
  const auto add = [&](std::string_view name, std::string_view value) {
    out += fmt::format("{}{}={}", out.empty() ? "" : "&", percent_encoded(name), percent_encoded(value));
  };
  for (const auto& [name, text] : fields) {
    if (!name.empty()) {
      add(name, filled(text, scope));
      continue;
    }
    const Value all = value_to_send(*text.sole_placeholder(), scope);
    if (all.if_object() == nullptr) refuse_to_send(*text.sole_placeholder(), "is not an object");
    for (const auto& [member, value] : *all.if_object()) add(member, to_text(value));
  }
  return out;
}

std::string filled_hex(const RequestSpec& spec, const Scope& scope) {
  std::string digits = filled(*spec.hex, scope);
  std::erase_if(digits, [](char letter) { return letter == ' ' || letter == '\n'; });
  std::string bytes;
  for (std::size_t place = 0; place < digits.size(); place += 2) {
    const auto byte = from_hexadecimal(std::string_view(digits).substr(place, 2));
    if (!byte || digits.size() % 2 != 0) {
      throw Unsendable(spec.location,
                       "the request is not sent, because its 'hex' is not pairs of hexadecimal digits",
                       "write a number as {{hex(n, 2)}}");
    }
    bytes += static_cast<char>(*byte);
  }
  return bytes;
}

std::string filled_body(const RequestSpec& spec, const Scope& scope) {
  if (spec.json) return filled_json(*spec.json, scope);
  if (spec.form) return filled_form(*spec.form, scope);
  return spec.body ? filled(*spec.body, scope) : std::string();
}

std::string socket_bytes(const RequestSpec& spec, const Scope& scope) {
  std::string bytes = filled(spec.send, scope, "\r\n");
  if (spec.hex) bytes.insert(0, filled_hex(spec, scope));
  if (spec.json) bytes += filled_json(*spec.json, scope) + (spec.frame_has_length() ? "" : "\n");
  if (spec.body) bytes += filled(*spec.body, scope);
  return bytes;
}

void fill_http(Request& request, const RequestSpec& spec, const Config& config, const Scope& scope) {
  request.method = filled(spec.method, scope);
  if (const auto& computed = spec.method.parts.front().placeholder;
      computed && !is_http_token(request.method)) {
    refuse_to_send(*computed, "is not an HTTP method");
  }
  request.url = filled_url(spec.send, config, scope);
  request.body = spec.hex ? filled_hex(spec, scope) : filled_body(spec, scope);
}

}  // namespace

Request render(const RequestSpec& spec, const RequestContext& context) {
  const RequestScope scope(context);
  Request request{
      .timeout = spec.timeout, .frame = &spec.frame, .replies = spec.replies, .close = spec.close};
  const Endpoint& endpoint = context.config->endpoint;
  if (!spec.command.empty()) {
    for (const Template& word : spec.command)
      request.command.push_back(filled(word, scope, line_breaks.substr(2)));
  } else if (endpoint.is_http()) {
    fill_http(request, spec, *context.config, scope);
  } else if (endpoint.is_socket()) {
    request.body = socket_bytes(spec, scope);
  } else {
    request.send = filled(spec.send, scope);
    request.body = filled_body(spec, scope);
  }
  request.headers.reserve(spec.headers.size());
  for (const auto& [name, value] : spec.headers)
    request.headers.emplace_back(name, filled(value, scope, line_breaks));
  return request;
}

std::string resolved_location(std::string_view url, const std::string& location) {
  const std::size_t mark = location.find_first_of(":/?#");
  const bool has_scheme = mark != std::string::npos && location[mark] == ':';
  const std::optional<Url> request = parse_url(url);
  if (!request || location.empty() || location.starts_with('/') || has_scheme) return location;
  std::string base = request->path.substr(0, request->path.find_first_of("?#"));
  if (base.empty()) base = "/";
  const std::size_t path_end = std::min(location.find_first_of("?#"), location.size());
  if (path_end == 0) return base + location;
  std::string path = base.substr(1, base.rfind('/')) + location.substr(0, path_end);
  if (is_one_of(path.substr(path.rfind('/') + 1), {".", ".."})) path += '/';
  std::vector<std::string> segments;
  for (const std::string_view segment : split(path, '/')) {
    if (segment == ".." && !segments.empty()) segments.pop_back();
    if (segment != "." && segment != "..") segments.emplace_back(segment);
  }
  return '/' + joined(segments, "/") + location.substr(path_end);
}

}  // namespace misstep
