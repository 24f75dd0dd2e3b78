#include "misstep/formats/load.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "document.hpp"
#include "keeps.hpp"
#include "misstep/core/text.hpp"
#include "names.hpp"
#include "request_reader.hpp"

namespace misstep {
namespace {

const std::vector<std::string> top_level_keys{
    "model",    "target",  "events",  "create",  "observe", "cleanup", "read",     "setup",   "teardown",
    "extends",  "pool",    "expired", "busy",    "unknown", "error",   "accepted", "refused", "names",
    "settle",   "login",   "headers", "tls",     "proxy",   "secrets", "timeout",  "clock",   "frame",
    "greeting", "connect", "scope",   "restart", "gauges",  "mix",     "jobs",     "rate"};

Model model_at(const YamlNode& node, Diagnostics& diagnostics) {
  if (!node.is_scalar()) return read_model(node, diagnostics);
  const std::string path = path_from(node.location, node.text);
  if (node.text.find('#') == std::string::npos) expect_file(node, path);
  return load_model(path, diagnostics);
}

void read_its_model(ConfigReading& reading) {
  Config& config = reading.config;
  config.model = std::make_shared<const Model>();
  const YamlNode* node = given(reading.top, "model");
  if (node == nullptr) {
    return reading.diagnostics.error({reading.top.location.file}, "the config has no 'model'",
                                     "name its file, as in 'model: order.yaml'");
  }
  try {
    Diagnostics remarks;
    config.model = std::make_shared<const Model>(model_at(*node, remarks));
    reading.model_known = true;
    for (const Diagnostic& remark : remarks.all()) reading.diagnostics.add(remark);
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics()) reading.diagnostics.add(diagnostic);
  }
  for (const Event& event : config.model->events) {
    for (const Argument& argument : event.arguments) {
      if (std::ranges::count(config.argument_names, argument.name) == 0)
        config.argument_names.push_back(argument.name);
    }
  }
}

EventBinding read_binding(ConfigReading& reading, RequestReader& requests, const YamlNode& node,
                          std::span<const EventId> events) {
  EventBinding binding{requests.read(node, Role::event, events)};
  binding.interrupt = !binding.polls();  // only the poll would be broken off
  for (const YamlNode& request : node.one_or_many()) {
    if (const auto* race = given(request, "race"))
      binding.race = expect_boolean(*race, reading.diagnostics) != false;
    if (const auto* interrupt = given(request, "interrupt")) {
      binding.interrupt = expect_boolean(*interrupt, reading.diagnostics) != false;
    }
    if (const auto* weight = given(request, "weight"))
      binding.weight = reading.number(*weight, 0).value_or(1);
  }
  return binding;
}

void read_named_event(ConfigReading& reading, RequestReader& requests, const YamlEntry& entry) {
  const Model& model = *reading.config.model;
  std::vector<EventId> served;
  if (const std::optional<EventId> event = find_event(model, entry.key)) served.push_back(*event);
  EventBinding binding = read_binding(reading, requests, entry.node, served);
  if (!served.empty()) {
    EventBinding& slot = reading.config.events[served.front()];
    if (!slot.requests.empty()) reading.diagnostics.error(entry.location, "this event already has a request");
    slot = std::move(binding);
  } else if (reading.model_known) {
    std::vector<std::string> known;
    for (const Event& event : model.events) known.push_back(event.name);
    reading.diagnostics.error(entry.location, fmt::format("the model has no event '{}'", entry.key),
                              suggestion(entry.key, known));
  }
}

void read_events(ConfigReading& reading, RequestReader& requests) {
  Config& config = reading.config;
  const YamlNode* node = given(reading.top, "events");
  if (node == nullptr) {
    return reading.diagnostics.error(
        {reading.top.location.file}, "the config has no 'events'",
        "give each event a request, as in: events: {\"*\": \"POST /orders/{{id}}/{{event}}\"}");
  }
  if (!expect_map(*node, "events", reading.diagnostics)) return;
  config.events.resize(config.model->events.size());
  for (const YamlEntry& entry : node->entries) {
    if (entry.key != "*") read_named_event(reading, requests, entry);
  }
  std::vector<EventId> rest;
  std::vector<std::string> names;
  for (const EventId event : config.events.ids()) {
    if (!config.events[event].requests.empty()) continue;
    rest.push_back(event);
    names.push_back(config.model->events[event].name);
  }
  if (const YamlNode* any = node->find("*")) {
    const EventBinding binding = read_binding(reading, requests, *any, rest);
    for (const EventId event : rest) config.events[event] = binding;
  } else if (!rest.empty()) {
    reading.diagnostics.error(node->location, "no request for " + joined(names, ", "),
                              "give each event one, or add \"*\" to serve the rest");
  }
}

void read_greeting(ConfigReading& reading, RequestReader& requests) {
  const YamlNode* node = node_of(reading.top, Role::greeting);
  if (node == nullptr || (!node->is_map() && expect_boolean(*node, reading.diagnostics) != true)) return;
  const YamlNode plain{.kind = YamlNode::Kind::map, .location = node->location};
  reading.config.greeting = requests.read(node->is_map() ? *node : plain, Role::greeting).front();
}

// The start state's timers run from the moment of connecting, which a first wait would otherwise put off.
void connect_at_once(Config& config) {
  const bool is_timed = std::ranges::any_of(
      config.model->starts, [&](StateId start) { return !config.model->states[start].timers.empty(); });
  if (config.connection_scope && is_timed && config.create.empty())
    config.create.push_back({.timeout = config.timeout, .replies = 0});
}

void read_limits(ConfigReading& reading, const YamlNode& limits) {
  std::vector<std::string> gauges;
  for (const RequestSpec& request : reading.config.gauges) {
    for (const Read& read : request.reads) gauges.push_back(read.name);
  }
  expect_map(limits, "limits", reading.diagnostics);
  for (const YamlEntry& entry : limits.entries) {
    if (std::ranges::count(gauges, entry.key) == 0) {
      reading.diagnostics.error(entry.location, fmt::format("no gauge '{}' is read", entry.key),
                                suggestion(entry.key, gauges));
    }
    reading.config.limits.push_back({entry.key, reading.number(entry.node, 0).value_or(0), entry.location});
  }
}

void expect_a_read(ConfigReading& reading, Role role, const char* example) {
  const YamlNode* node = node_of(reading.top, role);
  const auto reads = [](const YamlNode& request) {
    const YamlNode* read = given(request, "read");
    return read != nullptr && !(read->is_map() && read->entries.empty());
  };
  if (node == nullptr || node->one_or_many().empty() || std::ranges::any_of(node->one_or_many(), reads))
    return;
  reading.diagnostics.error(node->location, fmt::format("'{}' reads nothing from its reply", to_text(role)),
                            fmt::format("give it 'send' and a 'read' of its own, as in 'read: {}'", example));
}

void read_requests(ConfigReading& reading, const Availability& availability) {
  Config& config = reading.config;
  RequestReader requests(reading, availability);
  for (const auto& [role, into] : requests_by_role(config)) {
    if (const YamlNode* node = node_of(reading.top, role)) *into = requests.read(*node, role);
  }
  read_events(reading, requests);
  if (config.endpoint.is_socket()) read_greeting(reading, requests);
  expect_a_read(reading, Role::observe, "{state: json.state}");
  expect_a_read(reading, Role::gauges, "{memory: json.memory}");
  if (const YamlNode* gauges = node_of(reading.top, Role::gauges)) {
    for (const YamlNode& request : gauges->one_or_many()) {
      if (const YamlNode* limits = given(request, "limits")) read_limits(reading, *limits);
    }
  }
}

}  // namespace

Config load_config(const std::string& path, const ConfigOverrides& overrides, Diagnostics& diagnostics) {
  const YamlNode top = read_config_document(path);
  ConfigReading reading{top, overrides, diagnostics, {.path = path}};
  Config& config = reading.config;
  expect_keys(top, top_level_keys, diagnostics);
  read_its_model(reading);
  read_target(reading);
  read_settings(reading);
  read_state_names(reading);

  const Availability availability(reading);
  reading.request_names = request_vocabulary(config);
  reading.reply_names = reply_vocabulary(config);
  reading.request_names.allows_unknown = reading.reply_names.allows_unknown = !reading.model_known;
  read_secrets(reading);
  read_requests(reading, availability);

  // A request with a mistake lacks parts, which these two would take for more mistakes.
  if (!diagnostics.has_errors()) check_isolation(reading);
  diagnostics.throw_if_errors();
  warn_of_gaps(reading);
  mark_keeps(config);
  hide_written_credentials(reading);
  connect_at_once(config);

  if (config.endpoint.folder.empty())
    config.endpoint.folder = std::filesystem::absolute(folder_of(top.location) / ".");
  config.environment = std::move(reading.environment);
  return std::move(config);
}

}  // namespace misstep
