#include "payload.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "credentials.hpp"
#include "misstep/core/text.hpp"
#include "url.hpp"

namespace misstep {
namespace {

// Splits "POST /path" at its first space outside a placeholder.
bool split_method(const Template& line, RequestSpec& spec) {
  const auto spaced = std::ranges::find_if(
      line.parts, [](const Template::Part& part) { return part.literal.find(' ') != std::string::npos; });
  if (spaced == line.parts.end()) return false;
  const std::size_t space = spaced->literal.find(' ');
  spec.method = {line.text.substr(0, line.text.find(' ')), {line.parts.begin(), spaced}};
  spec.method.parts.push_back({spaced->literal.substr(0, space)});
  spec.send = {line.text.substr(spec.method.text.size() + 1), {spaced, line.parts.end()}};
  std::string& opening = spec.send.parts.front().literal;
  opening.erase(0, opening.find_first_not_of(' ', space));
  if (Template::Part& last = spec.send.parts.back(); !last.placeholder) {
    last.literal.erase(last.literal.find_last_not_of(" \r\n") + 1);
  }
  for (Template::Part& part : spec.send.parts) part.literal = fit_for_url(part.literal);
  return spec.method.parts.size() > 1 || is_http_token(spec.method.text);
}

// What a reply said must not choose the host that the credentials go to.
void check_host_of(ConfigReading& reading, const Template& url) {
  std::string written;
  for (const Template::Part& part : url.parts) {
    written += part.literal;
    if (std::ranges::count(written, '/') > 2 || !part.placeholder) return;
    for (const Term* term : part.placeholder->terms()) {
      if (term->kind != Term::Kind::name || term->name == "env" || term->name == "pooled") continue;
      reading.diagnostics.error(part.placeholder->location(), "only 'env' and 'pooled' can name a host");
    }
  }
}

void read_request_line(ConfigReading& reading, const YamlNode& node, const Template& line,
                       RequestSpec& spec) {
  Diagnostics& diagnostics = reading.diagnostics;
  if (!split_method(line, spec)) {
    return diagnostics.error(
        node.location, "an HTTP request is a method and a path",
        line.text.starts_with('/') ? "write it like GET " + line.text : "write it like POST /orders");
  }
  const Template::Part& opening = spec.send.parts.front();
  if (opening.literal.starts_with("http://") || opening.literal.starts_with("https://")) {
    check_host_of(reading, spec.send);
  } else if (opening.literal.empty() ? !opening.placeholder
                                     : opening.literal[0] != '/' && opening.literal[0] != '?') {
    diagnostics.error(node.location.shifted(spec.method.text.size() + 1), "a path starts with /",
                      "for a socket, make the target tcp://HOST:PORT");
  }
  if (spec.method.parts.size() == 1 && std::islower(static_cast<unsigned char>(spec.method.text[0])) != 0) {
    diagnostics.warning(node.location, "most servers know methods only in capitals");
  }
}

void warn_of_open_line(ConfigReading& reading, const YamlNode& node, const RequestSpec& spec) {
  const bool reads_lines = spec.frame.kind == Frame::Kind::line || spec.frame.kind == Frame::Kind::smtp ||
                           spec.frame.kind == Frame::Kind::resp;
  if (!reads_lines || spec.send.text.empty() || spec.send.text.ends_with('\n') || spec.body || spec.json)
    return;
  reading.diagnostics.warning(node.location,
                              "these bytes end in no line break, so the server may wait for more",
                              "end them with \\r\\n, inside double quotes");
}

class JsonFlattener {
 public:
  explicit JsonFlattener(ConfigReading& reading) : reading_(reading) {}

  JsonTemplate flatten(const YamlNode& node) && {
    add_node(node);
    return std::move(json_);
  }

 private:
  void add_literal(std::string_view text) { json_.parts.back().literal += text; }

  void add_placeholder(const Expression& placeholder, bool inside_string) {
    json_.parts.back().placeholder = placeholder;
    json_.parts.back().inside_string = inside_string;
    json_.parts.emplace_back();
  }

  void add_string(const Template& text) {
    add_literal("\"");
    for (const Template::Part& part : text.parts) {
      const std::string quoted = to_json(part.literal);
      add_literal(std::string_view(quoted).substr(1, quoted.size() - 2));
      if (part.placeholder) add_placeholder(*part.placeholder, true);
    }
    add_literal("\"");
  }

  void add_scalar(const YamlNode& node) {
    if (const Value value = node.value(); value.if_text() == nullptr) return add_literal(to_json(value));
    const Template text = reading_.text(node).value_or(Template());
    if (const Expression* sole = text.sole_placeholder()) return add_placeholder(*sole, false);
    add_string(text);
  }

  void add_node(const YamlNode& node) {
    if (node.is_scalar()) return add_scalar(node);
    add_literal(node.is_list() ? "[" : "{");
    for (const YamlNode& item : node.items) {
      if (&item != node.items.data()) add_literal(",");
      add_node(item);
    }
    for (const YamlEntry& entry : node.entries) {
      if (&entry != node.entries.data()) add_literal(",");
      add_string(reading_.text({.location = entry.location, .text = entry.key, .quoted = true})
                     .value_or(Template()));
      add_literal(":");
      add_node(entry.node);
    }
    add_literal(node.is_list() ? "]" : "}");
  }

  ConfigReading& reading_;
  JsonTemplate json_{{{}}};
};

JsonTemplate read_json(ConfigReading& reading, const YamlNode& node) {
  if (node.text.starts_with("{\"")) {
    reading.diagnostics.warning(node.location, "this is sent as one JSON string",
                                "take away the outer quotes to send an object");
  }
  return JsonFlattener(reading).flatten(node);
}

NamedTemplates read_form(ConfigReading& reading, const YamlNode& node) {
  NamedTemplates fields;
  if (const auto whole = node.text.starts_with("{{") ? reading.text(node) : std::nullopt;
      whole && whole->sole_placeholder()) {
    return {{"", *whole}};
  }
  expect_map(node, "a form", reading.diagnostics);
  for (const YamlEntry& entry : node.entries) {
    if (entry.key.empty()) reading.diagnostics.error(entry.location, "a field needs a name");
    for (const YamlNode& value : entry.node.one_or_many()) {
      if (auto text = reading.text(value)) fields.emplace_back(entry.key, std::move(*text));
    }
  }
  return fields;
}

std::optional<Template> read_hex(ConfigReading& reading, const YamlNode& node) {
  std::optional<Template> hex = reading.text(node);
  if (!hex) return hex;
  const bool digits_only = std::ranges::all_of(hex->parts, [](const Template::Part& part) {
    return part.literal.find_first_not_of("0123456789abcdefABCDEF \n") == std::string::npos;
  });
  const auto digits = std::ranges::count_if(hex->text, [](char letter) { return letter > ' '; });
  if (!digits_only || (hex->text.find("{{") == std::string::npos && digits % 2 != 0)) {
    reading.diagnostics.error(node.location, "expected pairs of hexadecimal digits",
                              "write it like \"00 0c {{hex(n, 4)}}\"");
  }
  return hex;
}

void read_command(ConfigReading& reading, const YamlNode& node, RequestSpec& spec) {
  if (node.items.empty()) {
    reading.diagnostics.error(node.location, "a command is a list: the program, then its arguments",
                              "write it like [systemctl, restart, shop]");
  }
  for (const YamlNode& word : node.items) spec.command.push_back(reading.text(word).value_or(Template()));
}

}  // namespace

HeaderEdits read_headers(ConfigReading& reading, const YamlNode& node) {
  HeaderEdits headers;
  expect_map(node, "headers", reading.diagnostics);
  for (const YamlEntry& entry : node.entries) {
    if (!is_http_token(entry.key)) {
      reading.diagnostics.error(entry.location,
                                fmt::format("'{}' cannot be the name of a header", entry.key));
    }
    std::optional<Template> value = entry.node.is_null() ? std::nullopt : reading.text(entry.node);
    if (entry.node.text.find_first_of("\r\n") != std::string::npos) {
      reading.diagnostics.error(entry.node.location, "a header cannot hold a line break");
    }
    if (value && is_known_credential_header(reading.config, entry.key))
      value = reading.hidden(entry.key, *value, entry.location);
    headers.emplace_back(entry.key, std::move(value));
  }
  return headers;
}

void read_payload(ConfigReading& reading, const RequestPlace& place, RequestSpec& spec) {
  const YamlNode& node = *place.node;
  if (const YamlNode* command = given(node, "command")) return read_command(reading, *command, spec);
  if (const YamlNode* json = given(node, "json")) spec.json = read_json(reading, *json);
  if (const YamlNode* form = given(node, "form")) spec.form = read_form(reading, *form);
  if (const YamlNode* body = given(node, "body")) spec.body = reading.text(*body);
  if (const YamlNode* hex = given(node, "hex")) spec.hex = read_hex(reading, *hex);

  const Endpoint& endpoint = reading.config.endpoint;
  const YamlNode* send = node.is_map() ? given(node, "send") : &node;
  if (send == nullptr && endpoint.is_http() && reading.target_known) {
    reading.diagnostics.error(node.location, "this request has no 'send'",
                              "add one, as in 'send: POST /orders'");
  }
  const std::optional<Template> line = send != nullptr ? reading.text(*send) : std::nullopt;
  if (!line) return;
  spec.send = *line;
  if (endpoint.is_http() && reading.target_known) read_request_line(reading, *send, *line, spec);
  if (endpoint.is_socket()) warn_of_open_line(reading, *send, spec);
}

}  // namespace misstep
