#include <algorithm>

#include <fmt/core.h>

#include "credentials.hpp"
#include "misstep/core/text.hpp"
#include "reading.hpp"

// Checks of the config as a whole, against its model.
namespace misstep {
namespace {

bool any_sends(const Requests& requests, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(requests, [&](const RequestSpec& request) {
    return std::ranges::any_of(names, [&](std::string_view name) { return request.uses(name); });
  });
}

bool any_event_sends(const Config& config, std::initializer_list<std::string_view> names) {
  return any_sends(config.connect, names) ||
         std::ranges::any_of(config.events,
                             [&](const EventBinding& event) { return any_sends(event.requests, names); });
}

bool any_reads(const Requests& requests, std::string_view name) {
  return std::ranges::any_of(requests, [&](const RequestSpec& request) {
    return std::ranges::count(request.reads, name, &Read::name) > 0;
  });
}

void warn_of_unread_outputs(ConfigReading& reading) {
  const Model& model = *reading.config.model;
  std::vector<bool> warned(model.events.size());
  for (const Transition& transition : model.transitions) {
    if (transition.outputs.empty() || !transition.event || warned[index_of(*transition.event)]) continue;
    warned[index_of(*transition.event)] = true;
    if (any_reads(reading.config.events[*transition.event].requests, "output")) continue;
    reading.diagnostics.warning(transition.location,
                                fmt::format("nothing reads the output of '{}', so it is not checked",
                                            model.events[*transition.event].name),
                                "add it to the config, as in 'read: {output: json.output}'");
  }
}

void warn_of_unread_variables(ConfigReading& reading) {
  const Config& config = reading.config;
  for (const Variable& variable : config.model->variables) {
    const auto reads_it = [&](const Requests& requests) { return any_reads(requests, variable.name); };
    if (reads_it(config.observe) || std::ranges::any_of(config.events, reads_it, &EventBinding::requests))
      continue;
    reading.diagnostics.warning(
        variable.location,
        fmt::format("nothing reads the variable '{}', so only its effects are checked", variable.name),
        fmt::format("if the system shows it, add 'read: {{{0}: json.{0}}}' to the config's 'observe'",
                    variable.name));
  }
}

bool is_default(const std::optional<Expression>& test) {
  return test && !test->location().file;
}

// For each event, its name and the outputs that the model gives it.
Indexed<EventId, std::string> words_of_events(const Model& model) {
  Indexed<EventId, std::string> words;
  for (const Event& event : model.events) words.add(event.name);
  for (const Transition& transition : model.transitions) {
    if (!transition.event) continue;
    for (const Template& output : transition.outputs) words[*transition.event] += "," + output.text;
  }
  return words;
}

bool expects_status(const RequestSpec& request, std::string_view words, std::string_view status) {
  const auto names_it = [&](const std::optional<Expression>& test) {
    return test && mentions_any(test->text(), {status});
  };
  return names_it(request.telling.accepted) || names_it(request.telling.refused) ||
         mentions_any(words, {status});
}

// Whether the event's request sets or removes a credential header, or names a password in its body.
bool sends_other_credentials(const ConfigReading& reading, EventId event) {
  const YamlNode* written = given(*given(reading.top, "events"), reading.config.model->events[event].name);
  if (written == nullptr) return false;
  const auto has = [&](std::string_view key, const auto& is_credential) {
    const YamlNode* map = given(written->one_or_many().back(), key);
    return map != nullptr && std::ranges::any_of(map->entries, is_credential, &YamlEntry::key);
  };
  return has("headers", [&](std::string_view name) { return is_credential_header(reading.config, name); }) ||
         has("json", is_named_like_a_secret) || has("form", is_named_like_a_secret);
}

void warn_of_swallowed_refusals(ConfigReading& reading) {
  const Config& config = reading.config;
  const Indexed<EventId, std::string> words = words_of_events(*config.model);
  const bool limited_state = std::ranges::any_of(config.model->states, [](const State& state) {
    return mentions_any(state.name, {"throttl", "ratelimit", "quota"});
  });
  for (const EventId event : config.events.ids()) {
    const RequestSpec& request = config.events[event].requests.back();
    if (is_default(request.telling.expired) &&
        (expects_status(request, words[event], "401") || sends_other_credentials(reading, event) ||
         mentions_any(words[event], {"passw", "credential", "login", "logout", "signin", "signout", "token",
                                     "unauthori"}))) {
      reading.diagnostics.warning(
          request.location, "this event seems to test credentials, but a 401 only makes misstep log in again",
          "if 401 is its refusal, give the request 'expired: false'");
    }
    if (is_default(request.telling.busy) &&
        (limited_state || expects_status(request, words[event], "429") ||
         mentions_any(words[event], {"throttl", "limit", "quota", "toomany"}))) {
      reading.diagnostics.warning(request.location,
                                  "this event seems to test a limit, but a 429 only makes misstep ask again",
                                  "if 429 is its refusal, give the request 'busy: false'");
    }
  }
}

void warn_of_idle_keys(ConfigReading& reading) {
  const Config& config = reading.config;
  const auto warn = [&](std::string_view key, bool idle, std::string_view why) {
    const YamlNode* node = given(reading.top, key);
    if (node != nullptr && idle)
      reading.diagnostics.warning(node->location, fmt::format("'{}' has no effect: {}", key, why));
  };
  const bool not_socket = reading.target_known && !config.endpoint.is_socket();
  for (const char* key : {"frame", "greeting", "connect"})
    warn(key, not_socket, "the target is not a socket");
  warn("headers", reading.target_known && config.endpoint.is_socket(), "the target does not speak HTTP");
  warn("expired", config.login.empty(), "there is no 'login'");
  warn("settle", config.observe.empty(), "there is no 'observe'");
  warn("pool",
       !any_event_sends(config, {"pooled"}) && !any_sends(config.create, {"pooled"}) &&
           !any_sends(config.setup, {"pooled"}),
       "no request uses {{pooled}}");
}

}  // namespace

void check_isolation(ConfigReading& reading) {
  const Config& config = reading.config;
  const Model& model = *config.model;
  if (model.states.size() == 1 && model.variables.empty()) return;
  if (!config.create.empty() || !config.setup.empty() || !config.pool.empty() || config.connection_scope)
    return;
  if (any_event_sends(config, {"unique", "serial"})) return;
  reading.diagnostics.error(
      given(reading.top, "events")->location,
      "all sequences would act on the same thing, and take each other's changes for faults",
      "give each its own: add 'create', 'setup' or 'pool', put {{unique}} or {{serial}} in the "
      "requests, or set 'scope: connection'");
}

void warn_of_gaps(ConfigReading& reading) {
  warn_of_unread_outputs(reading);
  warn_of_unread_variables(reading);
  warn_of_swallowed_refusals(reading);
  warn_of_idle_keys(reading);
}

}  // namespace misstep
