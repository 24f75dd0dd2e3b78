#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include <unistd.h>

#include "misstep/config/binding.hpp"

namespace misstep::testing {

// A scratch folder that holds a small model as model.yaml.
class ConfigFolder {
 public:
  ConfigFolder() {
    write("model.yaml",
          "vars: {paid: 0}\n"
          "events: {refund: {amount: 1..9, note: [plain]}}\n"
          "states:\n"
          "  new order: {pay: {to: done, do: paid += 1}}\n"
          "  done: {refund: new order}\n");
  }
  ConfigFolder(const ConfigFolder&) = delete;
  ~ConfigFolder() { std::filesystem::remove_all(path_); }

  std::string write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name) << text;
    return path_ / name;
  }

  // Loads `text`, which extends a config with a target, `create`, `observe` and a request for every event.
  Config load(const std::string& text, const ConfigOverrides& overrides = {}) {
    write("base.yaml",
          "model: model.yaml\n"
          "target: http://127.0.0.1:8080/api/\n"
          "create: {send: POST /things, keep: {id: json.id}}\n"
          "observe: {send: 'GET /things/{{id}}', read: {paid: json.paid}}\n"
          "events: {'*': 'POST /things/{{id}}/{{event}}'}\n");
    diagnostics = {};
    return load_config(write("config.yaml", "extends: base.yaml\n" + text), overrides, diagnostics);
  }

  // All that loading `text` says, whether it fails or not.
  std::string remarks(const std::string& text, const ConfigOverrides& overrides = {}) try {
    load(text, overrides);
    std::string all;
    for (const Diagnostic& diagnostic : diagnostics.all()) all += to_text(diagnostic);
    return all;
  } catch (const InputError& error) {
    return error.what();
  }

  Diagnostics diagnostics;

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("misstep-config-" + std::to_string(getpid()));
};

// The call refund(amount: 5, note) on an entity all of whose kept values are `kept`.
struct Refund {
  Refund(const Config& config, const Value& kept, const Value& note = "plain")
      : entity{"u1", 7, "", Kept(config.kept_names.size(), kept)},
        call{*find_event(*config.model, "refund"), {}, {5, note}},
        context{.config = &config, .entity = &entity, .call = &call},
        spec(config.events[call.event].requests.back()) {}

  Request request() const { return render(spec, context); }
  Told told(const Reply& reply) const { return tell(ReplyScope(spec, context, reply)); }

  Identity entity;
  Call call;
  RequestContext context;
  const RequestSpec& spec;
};

inline const std::string on_a_socket =
    "target: tcp://127.0.0.1:1\n"
    "observe: null\n"
    "create: {send: \"NEW\\n\", keep: {id: body}}\n";

}  // namespace misstep::testing
