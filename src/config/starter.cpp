#include "misstep/config/starter.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/formats/load.hpp"

namespace misstep {
namespace {

constexpr const char* example_model = R"(
  # state → event → next state. An event that a state leaves out must be refused there.
  states:
    created: {pay: paid, cancel: cancelled}
    paid: {ship: shipped, cancel: cancelled}
    shipped: {}
    cancelled: {})";

constexpr const char* opening_lines = R"(
target: http://127.0.0.1:8080  # or https://, tcp://, tls://, unix://PATH, exec:COMMAND
rate: 50                       # requests a second; 0 is no limit

# Makes a fresh entity for each sequence, and keeps its id for the requests below.
create:
  send: POST /things
  keep: {id: json.id}

# Each event's request. "*" serves every event that has none of its own.
events:
  "*":
    send: POST /things/{{id}}/{{event}}
)";

constexpr const char* telling_lines = R"(
# 2xx accepts an event, and 4xx refuses it. If your system says it otherwise:
# accepted: json.ok == true
)";

constexpr const char* observing_lines = R"(
# Reads the entity back after every step. Remove it if the state cannot be read.
observe:
  send: GET /things/{{id}}
  read:
    state: json.state
)";

constexpr const char* closing_lines = R"(
cleanup: DELETE /things/{{id}}

# Behind a login. What comes from env or login is masked in every report.
# login:
#   send: POST /login
#   json: {user: tester, password: "{{env.PASSWORD}}"}
#   keep: {token: json.token}
# headers: {Authorization: "Bearer {{token}}"}
)";

constexpr const char* timing_lines = R"(
# How many times faster than the model's the system's timers run, and how far off they may be.
clock: {speed: 1, slack: 250ms}
)";

std::string as_yaml(const std::string& text) {
  return std::string(trimmed(to_yaml_line(text)));
}

std::string config_around(const std::string& model_entry, const Model& model) {
  std::string text =
      "# How misstep reaches one system. Paths are relative to this file.\nmodel:" + model_entry +
      opening_lines;
  if (std::ranges::any_of(model.events, [](const Event& event) { return !event.arguments.empty(); })) {
    text += "    json: \"{{args}}\"\n";
  }
  if (!model.events.empty())
    text += fmt::format("  # {}: PUT /things/{{{{id}}}}\n", as_yaml(model.events.front().name));
  text += telling_lines;
  if (std::ranges::any_of(model.transitions, [](const Transition& each) { return !each.outputs.empty(); })) {
    text += "\n# Where an event's reply holds the model's output.\nread: {output: json.output}\n";
  }
  text += observing_lines;
  for (const Variable& variable : model.variables) {
    if (is_identifier(variable.name) && variable.name != "state" && variable.name != "output") {
      text += fmt::format("    {0}: json.{0}\n", variable.name);
    }
  }
  if (!model.states.empty()) {
    text += fmt::format("\n# Where the system has other words for the states:\n# names:\n#   NEW: {}\n",
                        as_yaml(model.states.front().name));
  }
  return text + closing_lines + (model.timers.empty() ? "" : timing_lines);
}

}  // namespace

std::string starting_config(const Model& model, const std::string& model_path) {
  std::string text = config_around(" " + as_yaml(model_path), model);
  const auto is_id = [](const auto& named) { return named.name == "id"; };
  const bool id_is_taken = std::ranges::any_of(model.variables, is_id) ||
                           std::ranges::any_of(model.events, [&](const Event& event) {
                             return std::ranges::any_of(event.arguments, is_id);
                           });
  for (const std::string_view use : {"{id: ", "{id}"}) {
    for (std::size_t place = 0; id_is_taken && (place = text.find(use, place)) != std::string::npos;) {
      text.insert(place + 1, "thing_");
    }
  }
  return text;
}

std::string starting_config() {
  Diagnostics diagnostics;
  return config_around(example_model,
                       read_model(parse_yaml(make_source("example", example_model)), diagnostics));
}

}  // namespace misstep
