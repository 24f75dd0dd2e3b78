#include "misstep/reproduce/script.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include <fmt/format.h>

#include "misstep/config/renewals.hpp"
#include "misstep/config/secrets.hpp"
#include "misstep/core/text.hpp"
#include "procedure.hpp"
#include "shell.hpp"
#include "translation.hpp"

namespace misstep {
namespace {

constexpr std::string_view common_runtime =
#include "common.sh.embedded"
    ;
constexpr std::string_view http_runtime =
#include "http.sh.embedded"
    ;
constexpr std::string_view socket_runtime =
#include "socket.sh.embedded"
    ;
constexpr std::string_view exec_runtime =
#include "exec.sh.embedded"
    ;
constexpr std::string_view jq_library =
#include "library.jq.embedded"
    ;
constexpr std::string_view connections_program =
#include "connections.py.embedded"
    ;

Duration time_waited(const Config& config, std::span<const Step> steps) {
  Duration sum{};
  for (const Step& step : steps) {
    if (step.kind == Step::Kind::wait && config.clock.advance.empty())
      sum += scaled(step.delay, 1 / config.clock.speed);
  }
  return sum;
}

// A timer was late by the run's real time, of which the requests took a part.
// A script can count only on its waits.
Steps steps_for_a_script(const Finding& finding, const Config& config, std::span<const Step> steps) {
  Steps copy(steps.begin(), steps.end());
  const auto last_wait = std::ranges::find(copy.rbegin(), copy.rend(), Step::Kind::wait, &Step::kind);
  if (finding.kind == FaultKind::timer_late && last_wait != copy.rend() && !finding.evidence.empty() &&
      config.clock.advance.empty()) {
    const Duration besides = finding.evidence.back().ended - time_waited(config, steps);
    last_wait->delay += scaled(std::max(besides, Duration()), config.clock.speed);
  }
  return copy;
}

// So many that a fault which is there is missed once in a thousand runs, as far as a few minutes allow.
// A script hits a narrow window less often than misstep does.
std::int64_t tries_for(const Finding& finding, const Config& config, const Steps& steps) {
  constexpr std::int64_t least_with_overlap = 20, most = 200;
  constexpr Duration most_waiting = std::chrono::minutes(2);
  const double rate = (finding.reproduced + 0.5) / (finding.tries + 2);
  const std::int64_t needed =
      finding.reproduced == finding.tries ? 1 : std::lround(std::ceil(std::log(0.001) / std::log1p(-rate)));
  const std::int64_t affordable = most_waiting / std::max(time_waited(config, steps), most_waiting / most);
  return std::max<std::int64_t>(
      1, std::min(std::max(needed, depends_on_timing(steps) ? least_with_overlap : 1), affordable));
}

// Replies that say nothing of the fault, unless they are the fault.
std::string weather_for(const Finding& finding, const Config& config, const Steps& steps) {
  std::string words = finding.kind == FaultKind::no_reply ? "busy expired incomplete"
                      : finding.kind == FaultKind::stuck  ? "unknown expired incomplete"
                                                          : "unknown busy expired incomplete";
  if (!config.endpoint.is_http() || !depends_on_timing(steps) || finding.evidence.empty()) return words;
  // A race or an interrupt may leave a request with an old cookie, or before a lock.
  const auto add = [&](int status) {
    const auto shows_it = [&](const ExchangeEvidence& each) {
      return each.reply.starts_with(std::to_string(status));
    };
    if (std::ranges::none_of(finding.evidence.back().exchanges, shows_it))
      words += fmt::format(" {}", status);
  };
  std::ranges::for_each(old_credential_statuses, add);
  add(locked_status);
  return words;
}

std::string heading(const Finding& finding, const Endpoint& endpoint) {
  return "#!/usr/bin/env bash\n" +
         shell_comment(fmt::format(
             "Reproduces {}.\n  Expected: {}\n  Actual:   {}\n\n"
             "Exits with 1 while the fault is there, 0 once it is mended, and 2 where it cannot tell.\n"
             "TARGET and TRIES can be set in the environment. Needs bash 5.1, jq{}.",
             finding.id, finding.expected, finding.actual,
             endpoint.is_http()     ? " and curl 7.75"
             : endpoint.is_socket() ? " and Python 3.10"
                                    : ""));
}

// The variables that a script reads. One that holds a secret has no default.
class ScriptSettings {
 public:
  explicit ScriptSettings(const Config& config) : secrets_(config), hidden_(config.hidden_credentials) {}

  void add(const std::string& name, const std::string& value) {
    if (secrets_.mask(value) != value) return require(name);
    lines_ += fmt::format("[[ -v {0} ]] || {0}={1}\n", name, shell_quoted(value));
  }
  void require(const std::string& name) {
    required_.push_back(name);
    const auto hidden = std::ranges::find(hidden_, name, &HiddenCredential::variable);
    if (hidden == hidden_.end() || !hidden->location.file) return;
    lines_ += shell_comment(fmt::format(
        "Set {} to the credential written near {}:{}.", name,
        std::filesystem::path(hidden->location.file->path).filename().string(), hidden->location.line));
  }

  std::string lines() const { return lines_ + fmt::format("required=({})\n", joined(required_, " ")); }

 private:
  Secrets secrets_;
  std::span<const HiddenCredential> hidden_;
  std::string lines_;
  std::vector<std::string> required_;
};

// How the runtime's curl, or its program for sockets, is to connect.
std::string connection_options(const Endpoint& endpoint, ScriptSettings& settings) {
  std::vector<std::string> options;
  const auto add = [&](std::string_view flag, const std::string& variable, const std::string& value) {
    if (!value.empty()) settings.add(variable, value);
    if (endpoint.is_socket()) options.push_back(value.empty() ? "''" : fmt::format("\"${}\"", variable));
    if (endpoint.is_http() && !value.empty()) options.push_back(fmt::format("{} \"${}\"", flag, variable));
  };
  const auto whole_path = [](const std::string& path) {
    return path.empty() ? path : std::filesystem::absolute(path).string();
  };
  add("--cacert", "TLS_CA", whole_path(endpoint.tls.ca));
  add("--cert", "TLS_CERT", whole_path(endpoint.tls.cert));
  add("--key", "TLS_KEY", whole_path(endpoint.tls.key));
  if (endpoint.is_socket()) options.emplace_back(endpoint.tls.verify ? "true" : "false");
  if (endpoint.is_http()) {
    add("--proxy", "PROXY", endpoint.proxy);
    options.emplace_back(endpoint.proxy.empty() ? "--noproxy '*'" : "--noproxy ''");
    if (!endpoint.tls.verify) options.emplace_back("--insecure");
  }
  return fmt::format("connection=({})\n", joined(options, " "));
}

std::string naming_function(const Config& config, ScriptSettings& settings) {
  std::string lines;
  for (std::size_t index = 0; index < config.model->entities; ++index) {
    const auto entity = static_cast<EntityId>(index);
    lines += fmt::format("  remember {0} \"${{run}}e{1}\" \"\\\"${{run}}e{1}\\\"\"\n",
                         key_of("unique", entity), index + 1);
    lines += fmt::format("  remember {0} $((serial + {1})) $((serial + {1}))\n", key_of("serial", entity),
                         index + 1);
    if (config.pool.empty()) continue;
    settings.add(fmt::format("POOLED_{}", index + 1), config.pool[index]);
    lines += fmt::format("  remember {} \"$POOLED_{}\"\n", key_of("pooled", entity), index + 1);
  }
  return fmt::format("name_entities() {{\n{}}}\n", lines);
}

// The kept values that a script stars over in what it prints.
std::string secret_keeps_line(const Config& config) {
  std::set<std::string> names;
  for (const KeptId name : config.secret_keeps) names.insert(config.kept_names[name]);
  return fmt::format("secret_keeps=({})\n", fmt::join(names, " "));
}

std::string runtime_for(const Endpoint& endpoint) {
  std::string text = fmt::format("{}\n{}\nread -r -d '' library <<'LIBRARY'\n{}LIBRARY\n", common_runtime,
                                 endpoint.is_http()     ? http_runtime
                                 : endpoint.is_socket() ? socket_runtime
                                                        : exec_runtime,
                                 jq_library);
  if (endpoint.is_socket())
    text += fmt::format("\nread -r -d '' connections <<'PROGRAM'\n{}PROGRAM\n", connections_program);
  return text;
}

std::string script_for(const Finding& finding, const Config& config, const Steps& steps) {
  const Endpoint& endpoint = config.endpoint;
  const std::string procedure = procedure_for(finding, config, steps);
  ScriptSettings settings(config);
  const bool on_a_path = endpoint.scheme == Endpoint::Scheme::unix_socket;
  settings.add("TARGET",
               on_a_path ? "unix://" + std::filesystem::absolute(endpoint.path).string() : endpoint.text);
  settings.add("TRIES", std::to_string(tries_for(finding, config, steps)));
  if (procedure.find("\n  program ") != std::string::npos || endpoint.scheme == Endpoint::Scheme::exec) {
    settings.add("FOLDER", endpoint.folder);
  }
  for (const auto& [name, value] : *config.environment.if_object()) {
    const bool used = procedure.find("${" + name + "}") != std::string::npos ||
                      procedure.find("$ENV; \"" + name + '"') != std::string::npos;
    if (used && !value.is_null() && is_identifier(name)) settings.require(name);
  }
  const std::string connection = connection_options(endpoint, settings);
  const std::string naming = naming_function(config, settings);
  return fmt::format(
      "{}\n{}{}timeout={} # microseconds, like all times here\nweather='{}'\n\n{}\n{}\n"
      "# What follows is the same for every finding.\n\n{}\nmain\n",
      heading(finding, endpoint), settings.lines() + secret_keeps_line(config), connection,
      config.timeout.count(), weather_for(finding, config, steps), procedure, naming, runtime_for(endpoint));
}

}  // namespace

void attach_script(Finding& finding, const Config& config, std::span<const Step> steps) try {
  finding.script = script_for(finding, config, steps_for_a_script(finding, config, steps));
  finding.script_name = finding.id + ".sh";
} catch (const InputError&) {
  // An expression of the model fails on a path that the run did not take. The finding needs no script.
  finding.script.clear();
  finding.script_name.clear();
}

}  // namespace misstep
