#include "reply_rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "credentials.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Nothing for a name that the model does not have.
std::optional<Read> subject_of(ConfigReading& reading, const YamlEntry& entry, Role role) {
  Read read{.name = entry.key, .value = Expression::constant({})};
  const auto& variables = reading.config.model->variables;
  if (role == Role::gauges) {
    read.subject = Read::Subject::gauge;
  } else if (entry.key == "output") {
    read.subject = Read::Subject::output;
    if (role != Role::event) reading.diagnostics.error(entry.location, "only an event has an output");
  } else if (const auto variable = std::ranges::find(variables, entry.key, &Variable::name);
             entry.key != "state" && variable != variables.end()) {
    read.subject = Read::Subject::variable;
    read.variable = static_cast<VariableId>(variable - variables.begin());
  } else if (entry.key != "state" && reading.model_known) {
    std::vector<std::string> known{"state", "output"};
    for (const Variable& each : variables) known.push_back(each.name);
    reading.diagnostics.error(entry.location, fmt::format("the model has no variable '{}'", entry.key),
                              suggestion(entry.key, known));
    return std::nullopt;
  }
  return read;
}

// By its own name, or by that of the field that it comes from, unless the config calls it an id.
Keep::Sort sort_of_keep(const Config& config, std::string_view name, const Expression& value) {
  const Term& root = value.root();
  const std::string* field = root.kind == Term::Kind::index ? root.operands[1].literal.if_text() : nullptr;
  const Secrecy source = field != nullptr ? secrecy_of(config, *field) : Secrecy::none;
  if (secrecy_of(config, name) != Secrecy::none || source == Secrecy::declared) return Keep::Sort::secret;
  if (source == Secrecy::none) return Keep::Sort::plain;
  return is_descriptive(name) ? Keep::Sort::id : Keep::Sort::likely_secret;
}

}  // namespace

ReplyRules::ReplyRules(ConfigReading& reading)
    : reading_(reading), shared_telling_(overlaid(protocol_defaults(), reading.top)) {
  if (const YamlNode* reads = given(reading.top, "read")) shared_reads_ = read_reads(*reads, Role::event);
}

Expression ReplyRules::built_in(std::string_view text) {
  return *Expression::parse(text, {}, reading_.reply_names, reading_.diagnostics);
}

Telling ReplyRules::protocol_defaults() {
  if (reading_.config.endpoint.is_socket()) return {};
  Telling telling{.busy = built_in("status == 429"),
                  .unknown = built_in("status in [408, 502, 503, 504]"),
                  .error = built_in("status >= 500"),
                  .accepted = built_in("status / 100 == 2"),
                  .refused = built_in("status / 100 == 4")};
  if (given(reading_.top, "login") != nullptr) telling.expired = built_in("status == 401");
  return telling;
}

Telling ReplyRules::overlaid(Telling telling, const YamlNode& node) {
  const auto replace = [&](std::optional<Expression>& test, std::string_view key) {
    if (const YamlNode* written = given(node, key)) test = reading_.expression(*written, Type::boolean);
  };
  if (given(node, "accepted") != nullptr || given(node, "refused") != nullptr) {
    telling.accepted.reset();
    telling.refused.reset();
  }
  replace(telling.expired, "expired");
  replace(telling.busy, "busy");
  replace(telling.unknown, "unknown");
  replace(telling.error, "error");
  replace(telling.accepted, "accepted");
  replace(telling.refused, "refused");
  return telling;
}

Telling ReplyRules::inherited_by(const RequestPlace& place, const RequestSpec& spec) {
  if (!spec.command.empty()) return {.accepted = built_in("status == 0")};
  if (place.role == Role::greeting) return {};
  Telling telling = shared_telling_;
  if (place.role == Role::login) telling.expired.reset();  // a wrong password must not log in for ever
  return telling;
}

std::vector<Read> ReplyRules::read_reads(const YamlNode& node, Role role) {
  std::vector<Read> reads;
  expect_map(node, "read", reading_.diagnostics);
  for (const YamlEntry& entry : node.entries) {
    std::optional<Read> read = subject_of(reading_, entry, role);
    const bool typed = read && read->subject == Read::Subject::variable;
    const auto value = reading_.expression(
        entry.node, typed ? type_of(reading_.config.model->variables[read->variable].initial) : Type::any);
    if (!read || !value) continue;
    read->value = *value;
    reads.push_back(std::move(*read));
  }
  return reads;
}

std::vector<Keep> ReplyRules::read_keeps(const YamlNode& node) {
  Config& config = reading_.config;
  std::vector<Keep> keeps;
  expect_map(node, "keep", reading_.diagnostics);
  for (const YamlEntry& entry : node.entries) {
    const std::optional<Expression> value = reading_.expression(entry.node, Type::any);
    if (!value) continue;
    const auto name = std::ranges::find(config.kept_names, entry.key);
    keeps.push_back({static_cast<KeptId>(name - config.kept_names.begin()), *value,
                     sort_of_keep(config, entry.key, *value)});
  }
  return keeps;
}

void ReplyRules::read(const RequestPlace& place, RequestSpec& spec) {
  const YamlNode& node = *place.node;
  spec.telling = overlaid(inherited_by(place, spec), node);
  if (const YamlNode* until = given(node, "until")) spec.until = reading_.expression(*until, Type::boolean);
  if (const YamlNode* keeps = given(node, "keep")) spec.keeps = read_keeps(*keeps);
  if (const YamlNode* reads = given(node, "read")) {
    spec.reads = read_reads(*reads, place.role);
  } else if (place.role == Role::event && node.find("read") == nullptr && !spec.close && spec.replies > 0) {
    spec.reads = shared_reads_;
  }
  for (Read& read : spec.reads) read.number = reading_.config.read_count++;
}

}  // namespace misstep
