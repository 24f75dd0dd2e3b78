#pragma once

#include <optional>
#include <string>

#include "misstep/config/config.hpp"
#include "misstep/config/role.hpp"
#include "misstep/core/yaml.hpp"

namespace misstep {

// What all parts of the config's reader share. Each function reports a mistake and goes on,
// so that all mistakes are found in one pass.
struct ConfigReading {
  const YamlNode& top;
  const ConfigOverrides& overrides;
  Diagnostics& diagnostics;
  Config config;
  // Where either has mistakes, what depends on it is not checked, since that would only add noise.
  bool model_known = false;
  bool target_known = false;
  Vocabulary request_names, reply_names;
  Value::Object environment;
  std::string target_credentials;  // the expression that gives those of the target's URL

  // An expression over a reply.
  std::optional<Expression> expression(const YamlNode& node, Type wanted);
  // Text with placeholders.
  std::optional<Template> text(const YamlNode& node);
  // Text whose placeholders draw on `env` alone, filled in. Nothing where a variable is unset.
  std::optional<std::string> setting(const YamlNode& node);
  std::optional<double> number(const YamlNode& node, double least);

  // Adds a credential to the environment, and gives the expression that reads it from there.
  std::string hide(std::string_view name, const std::string& credential, const Location& location,
                   bool masked_everywhere = true);
  // A template of the same value, which takes it from the environment if it was written out.
  Template hidden(std::string_view name, const Template& credential, const Location& location);
  // The value of a placeholder that draws on no name.
  std::optional<std::string> constant_text(const Expression& placeholder) const;

 private:
  void read_environment(const Expression& expression);
};

// The value of a key that is there and not null.
const YamlNode* given(const YamlNode& map, std::string_view key);

// The config's requests, but for those of events and the greeting.
std::vector<std::pair<Role, Requests*>> requests_by_role(Config& config);

void read_target(ConfigReading& reading);
void read_settings(ConfigReading& reading);
void read_state_names(ConfigReading& reading);
void read_secrets(ConfigReading& reading);
std::optional<Frame> read_frame(const YamlNode& node, Diagnostics& diagnostics);
std::optional<Duration> read_timeout(const YamlNode& node, Diagnostics& diagnostics);
void check_isolation(ConfigReading& reading);
void hide_written_credentials(ConfigReading& reading);
void warn_of_gaps(ConfigReading& reading);

}  // namespace misstep
