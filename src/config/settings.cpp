#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <re2/re2.h>

#include "misstep/config/state_names.hpp"
#include "misstep/core/text.hpp"
#include "reading.hpp"
#include "url.hpp"

namespace misstep {
namespace {

constexpr std::int64_t most_jobs = 4096;

const std::array<std::string, 6> mix_keys{"valid", "invalid", "repeat", "race", "interrupt", "wait"};
constexpr std::array mix_weights{&Mix::valid, &Mix::invalid,   &Mix::repeat,
                                 &Mix::race,  &Mix::interrupt, &Mix::wait};

double* weight_named(Mix& mix, std::string_view name) {
  const auto key = std::ranges::find(mix_keys, name);
  return key != mix_keys.end() ? &(mix.*mix_weights[static_cast<std::size_t>(key - mix_keys.begin())])
                               : nullptr;
}

bool sends_nothing(const Mix& mix) {
  return std::ranges::all_of(mix_weights, [&](auto weight) { return mix.*weight == 0; });
}

void read_mix(ConfigReading& reading, const YamlNode& node) {
  if (!expect_map(node, "mix", reading.diagnostics)) return;
  expect_keys(node, mix_keys, reading.diagnostics);
  for (const YamlEntry& entry : node.entries) {
    if (double* weight = weight_named(reading.config.mix, entry.key))
      *weight = reading.number(entry.node, 0).value_or(1);
  }
  if (sends_nothing(reading.config.mix))
    reading.diagnostics.error(node.location, "every kind of step is turned off");
}

void read_clock(ConfigReading& reading, const YamlNode& node) {
  static const std::array<std::string, 3> keys{"speed", "slack", "advance"};
  constexpr double slowest = 0.001;
  if (!expect_map(node, "clock", reading.diagnostics)) return;
  expect_keys(node, keys, reading.diagnostics);
  ClockSettings& clock = reading.config.clock;
  if (const YamlNode* speed = given(node, "speed")) clock.speed = reading.number(*speed, slowest).value_or(1);
  if (const YamlNode* slack = given(node, "slack")) {
    clock.slack = expect_duration(*slack, reading.diagnostics).value_or(clock.slack);
  }
}

void read_pool(ConfigReading& reading, const YamlNode& node) {
  std::vector<std::string>& pool = reading.config.pool;
  for (const YamlNode& item : node.one_or_many()) {
    const std::optional<std::string> name = reading.setting(item);
    if (name && std::ranges::count(pool, *name) > 0) {
      reading.diagnostics.error(item.location, "this name is in the pool twice",
                                "two sequences would share the entity");
    }
    pool.push_back(name.value_or(item.text));
  }
  if (const std::size_t needed = reading.config.model->entities; pool.size() < needed) {
    reading.diagnostics.error(node.location,
                              fmt::format("the pool is too small: a sequence needs {}", needed));
  }
}

void read_scope(ConfigReading& reading, const YamlNode& node) {
  static const std::array<std::string, 2> scopes{"server", "connection"};
  reading.config.connection_scope = node.text == "connection";
  if (std::ranges::count(scopes, node.text) == 0) {
    reading.diagnostics.error(node.location, fmt::format("unknown scope '{}'", node.text),
                              suggestion(node.text, scopes));
  } else if (reading.config.connection_scope && reading.target_known && reading.config.endpoint.is_http()) {
    reading.diagnostics.error(node.location, "HTTP has no state that lives in a connection",
                              "use 'create'; each sequence has cookies of its own");
  }
}

std::vector<StateId> states_named(ConfigReading& reading, const StateNames& own_names, const YamlNode& node) {
  std::vector<StateId> states;
  for (const YamlNode& item : node.one_or_many()) {
    const auto name = expect_text(item, reading.diagnostics);
    const std::vector<StateId> found = own_names.states_of(name.value_or(""));
    states.insert(states.end(), found.begin(), found.end());
    if (!name || !found.empty() || reading.config.model->states.empty()) continue;
    std::vector<std::string> known;
    for (const State& state : reading.config.model->states) known.push_back(state.name);
    reading.diagnostics.error(item.location, fmt::format("the model has no state '{}'", *name),
                              suggestion(*name, known));
  }
  return states;
}

}  // namespace

std::optional<Duration> read_timeout(const YamlNode& node, Diagnostics& diagnostics) {
  const std::optional<Duration> timeout = expect_duration(node, diagnostics);
  if (timeout == Duration::zero())
    diagnostics.error(node.location, "no reply can come within a timeout of zero");
  return timeout;
}

std::optional<Frame> read_frame(const YamlNode& node, Diagnostics& diagnostics) {
  static const std::array<std::string, 5> kinds{"line", "smtp", "resp", "u16", "u32"};
  static const std::array<std::string, 2> keys{"regex", "trailer"};
  const auto kind = std::ranges::find(kinds, node.text);
  if (kind != kinds.end()) return Frame{static_cast<Frame::Kind>(kind - kinds.begin())};
  const YamlNode* regex = given(node, "regex");
  expect_keys(node, keys, diagnostics);
  if (regex == nullptr) {
    diagnostics.error(node.location, "unknown frame",
                      "write line, smtp, resp, u16, u32 or {regex: R, trailer: T}");
    return std::nullopt;
  }
  Frame frame{Frame::Kind::regex, expect_text(*regex, diagnostics).value_or(".")};
  if (const YamlNode* trailer = given(node, "trailer"))
    frame.trailer = expect_text(*trailer, diagnostics).value_or("");
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  const RE2 pattern(frame.regex, options);
  if (!pattern.ok()) {
    diagnostics.error(regex->location, "not a valid regular expression: " + pattern.error(),
                      "name a group as (?P<length>\\d+)");
  } else if (RE2::FullMatch("", pattern)) {
    diagnostics.error(regex->location, "this matches an empty reply",
                      "make it match a reply's end, such as \\r\\n");
  }
  return frame;
}

void read_settings(ConfigReading& reading) {
  Config& config = reading.config;
  Diagnostics& diagnostics = reading.diagnostics;
  const YamlNode& top = reading.top;
  if (const auto* node = given(top, "timeout"))
    config.timeout = read_timeout(*node, diagnostics).value_or(config.timeout);
  if (const auto* node = given(top, "settle"))
    config.settle = expect_duration(*node, diagnostics).value_or(Duration());
  if (const auto* node = given(top, "jobs")) {
    config.jobs = static_cast<std::size_t>(expect_integer(*node, 1, most_jobs, diagnostics).value_or(1));
  }
  if (const auto* node = given(top, "rate")) config.rate = reading.number(*node, 0).value_or(0);
  if (const auto* node = given(top, "mix")) read_mix(reading, *node);
  if (const auto* node = given(top, "clock")) read_clock(reading, *node);
  if (const auto* node = given(top, "pool")) read_pool(reading, *node);
  if (const auto* node = given(top, "scope")) read_scope(reading, *node);
}

void read_state_names(ConfigReading& reading) {
  const Model& model = *reading.config.model;
  StateNames::Words words;
  if (const YamlNode* node = given(reading.top, "names");
      node != nullptr && expect_map(*node, "names", reading.diagnostics)) {
    const StateNames own_names(model, {});
    for (const YamlEntry& entry : node->entries) {
      words.emplace_back(entry.key, states_named(reading, own_names, entry.node));
      if (entry.node.is_scalar()) reading.config.state_of_word[folded(entry.key)] = entry.node.text;
    }
  }
  reading.config.names = std::make_shared<const StateNames>(model, words);
}

void read_secrets(ConfigReading& reading) {
  const YamlNode* node = given(reading.top, "secrets");
  if (node == nullptr) return;
  for (const YamlNode& item : node->one_or_many()) {
    const bool is_word = is_http_token(item.text) && item.text.find('.') == std::string::npos;
    if (is_word && !is_reserved_name(item.text)) reading.config.secret_names.push_back(item.text);
    if (is_word && reading.reply_names.find(item.text) == nullptr) continue;
    if (auto expression = reading.expression(item, Type::any))
      reading.config.secret_expressions.push_back(std::move(*expression));
  }
}

Mix with_weights(Mix mix, std::string_view weights) {
  if (trimmed(weights).empty()) return mix;
  for (const std::string_view setting : split(weights, ',')) {
    const std::vector<std::string_view> sides = split(setting, '=');
    const std::string_view name = trimmed(sides.front());
    double* weight = weight_named(mix, name);
    if (weight == nullptr) {
      throw InputError({}, fmt::format("--mix: unknown kind of step '{}'", name), suggestion(name, mix_keys));
    }
    const std::optional<double> number =
        YamlNode{.text = std::string(trimmed(sides.back()))}.value().number();
    if (sides.size() != 2 || !number || *number < 0) {
      throw InputError({}, fmt::format("--mix: '{}' needs a weight of 0 or more", name),
                       "write it like race=0,wait=2");
    }
    *weight = *number;
  }
  if (sends_nothing(mix)) throw InputError({}, "--mix: every kind of step is turned off");
  return mix;
}

}  // namespace misstep
