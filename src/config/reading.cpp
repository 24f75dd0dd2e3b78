#include "reading.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

class EnvironmentScope final : public Scope {
 public:
  explicit EnvironmentScope(const Value::Object& environment) : environment_(environment) {}

  Value get(Slot /*slot*/) const override { return environment_; }

 private:
  Value environment_;
};

bool is_env(const Term& term) {
  return term.kind == Term::Kind::name && term.name == "env";
}

// `env.PORT != null ? env.PORT : 80` does without the variable.
bool is_null_test(const Term* term) {
  return term->is_comparison() && std::ranges::count(term->operands, Type::null, &Term::type) > 0;
}

bool draws_on_names(const Template::Part& part) {
  return part.placeholder && std::ranges::count(part.placeholder->terms(), Term::Kind::name,
                                                [](const Term* term) { return term->kind; }) > 0;
}

}  // namespace

const YamlNode* given(const YamlNode& map, std::string_view key) {
  const YamlNode* node = map.find(key);
  return node != nullptr && !node->is_null() ? node : nullptr;
}

std::vector<std::pair<Role, Requests*>> requests_by_role(Config& config) {
  return {{Role::login, &config.login},     {Role::connect, &config.connect},
          {Role::setup, &config.setup},     {Role::create, &config.create},
          {Role::observe, &config.observe}, {Role::advance, &config.clock.advance},
          {Role::cleanup, &config.cleanup}, {Role::teardown, &config.teardown},
          {Role::restart, &config.restart}, {Role::gauges, &config.gauges}};
}

void ConfigReading::read_environment(const Expression& expression) {
  const std::vector<const Term*> terms = expression.terms();
  auto unnamed = std::ranges::count_if(terms, [](const Term* term) { return is_env(*term); });
  for (const Term* term : terms) {
    if (term->kind != Term::Kind::index || !is_env(term->operands[0])) continue;
    const std::string* name = term->operands[1].literal.if_text();
    if (name == nullptr) continue;
    --unnamed;
    const char* value = std::getenv(name->c_str());
    if (std::ranges::count(environment, *name, &Value::Object::value_type::first) == 0) {
      environment.emplace_back(*name, value != nullptr ? Value(value) : Value());
    }
    if (value != nullptr || std::ranges::any_of(terms, is_null_test)) continue;
    diagnostics.add({overrides.offline ? Severity::warning : Severity::error,
                     expression.location().shifted(term->operands[0].offset),
                     fmt::format("the environment variable {} is not set", *name),
                     fmt::format("set it first: export {}=...", *name)});
  }
  if (unnamed > 0)
    diagnostics.error(expression.location(), "'env' is read one variable at a time", "write env.NAME");
}

std::optional<Expression> ConfigReading::expression(const YamlNode& node, Type wanted) {
  const auto written = expect_text(node, diagnostics);
  if (!written) return std::nullopt;
  if (written->starts_with("{{")) {
    diagnostics.error(node.location, "this is an expression, not a template", "leave out {{ and }}");
    return std::nullopt;
  }
  auto parsed = Expression::parse(*written, node.location, reply_names, diagnostics, wanted);
  if (parsed) read_environment(*parsed);
  return parsed;
}

std::optional<Template> ConfigReading::text(const YamlNode& node) {
  const auto written = expect_text(node, diagnostics);
  auto parsed = written ? Template::parse(*written, node.location, request_names, diagnostics) : std::nullopt;
  if (!parsed) return std::nullopt;
  for (const Template::Part& part : parsed->parts) {
    if (part.placeholder) read_environment(*part.placeholder);
  }
  return parsed;
}

std::optional<std::string> ConfigReading::setting(const YamlNode& node) try {
  const Vocabulary only_env{.names = {{"env", Type::object}}};
  const auto written = expect_text(node, diagnostics);
  const auto parsed =
      written ? Template::parse(*written, node.location, only_env, diagnostics) : std::nullopt;
  if (!parsed) return std::nullopt;
  bool complete = true;
  for (const Template::Part& part : parsed->parts) {
    if (!part.placeholder) continue;
    read_environment(*part.placeholder);
    complete = complete && !part.placeholder->evaluate(EnvironmentScope(environment)).is_null();
  }
  return complete ? std::optional(to_text(parsed->value(EnvironmentScope(environment)))) : std::nullopt;
} catch (const InputError& error) {
  for (const Diagnostic& diagnostic : error.diagnostics()) diagnostics.add(diagnostic);
  return std::nullopt;
}

std::optional<double> ConfigReading::number(const YamlNode& node, double least) {
  const std::optional<double> read = node.value().number();
  if (read && *read >= least) return read;
  diagnostics.error(node.location, fmt::format("expected a number of at least {}", least));
  return std::nullopt;
}

std::string ConfigReading::hide(std::string_view name, const std::string& credential,
                                const Location& location, bool masked_everywhere) {
  std::string stem = "SECRET_" + slug(name);
  for (char& letter : stem) letter = letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  for (int count = 1;; ++count) {
    const std::string variable = count == 1 ? stem : fmt::format("{}_{}", stem, count);
    const auto taken = std::ranges::find(environment, variable, &Value::Object::value_type::first);
    if (taken == environment.end()) {
      environment.emplace_back(variable, credential);
      config.hidden_credentials.push_back({variable, location, masked_everywhere});
    } else if (taken->second != Value(credential)) {
      continue;
    }
    for (HiddenCredential& known : config.hidden_credentials) {
      if (known.variable == variable && masked_everywhere) known.masked_everywhere = true;
    }
    return "env." + variable;
  }
}

Template ConfigReading::hidden(std::string_view name, const Template& credential, const Location& location) {
  if (credential.text.empty() || std::ranges::any_of(credential.parts, draws_on_names)) return credential;
  const std::string value = to_text(credential.value(EnvironmentScope(environment)));
  return *Template::parse("{{" + hide(name, value, location) + "}}", {}, request_names, diagnostics);
}

std::optional<std::string> ConfigReading::constant_text(const Expression& placeholder) const {
  if (draws_on_names({{}, placeholder})) return std::nullopt;
  const Value value = placeholder.evaluate(EnvironmentScope(environment));
  return value.if_text() != nullptr || value.if_integer() != nullptr ? std::optional(to_text(value))
                                                                     : std::nullopt;
}

}  // namespace misstep
