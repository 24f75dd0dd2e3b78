#include "availability.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace misstep {
namespace {

bool recurs(Role role) {
  return role == Role::event || role == Role::observe || role == Role::advance;
}

bool can_run_before(const RequestPlace& keeper, const RequestPlace& user) {
  if (recurs(keeper.role) && recurs(user.role)) return keeper.node != user.node;
  if (keeper.role == user.role) return keeper.node < user.node;  // both are items of one list
  if (user.role == Role::restart || user.role == Role::gauges) return keeper.role <= Role::connect;
  if (user.role == Role::teardown) return keeper.role <= Role::setup;
  return keeper.role < user.role;
}

Diagnostic lacking(std::string message, std::string hint) {
  return {.message = std::move(message), .hint = std::move(hint)};
}

}  // namespace

const YamlNode* node_of(const YamlNode& top, Role role) {
  const YamlNode* holder = role == Role::advance ? given(top, "clock") : &top;
  return holder != nullptr ? given(*holder, to_text(role)) : nullptr;
}

Availability::Availability(ConfigReading& reading) : reading_(reading) {
  for (std::size_t index = 0; index < role_keys.size(); ++index) {
    const auto role = static_cast<Role>(index);
    const YamlNode* node = node_of(reading.top, role);
    if (node == nullptr) continue;
    if (role != Role::event) {
      add_keepers(role, *node);
      continue;
    }
    for (const YamlEntry& entry : node->entries) add_keepers(role, entry.node);
  }
}

void Availability::add_keepers(Role role, const YamlNode& requests) {
  Config& config = reading_.config;
  for (const YamlNode& request : requests.one_or_many()) {
    const YamlNode* keep = given(request, "keep");
    if (keep == nullptr) continue;
    for (const YamlEntry& entry : keep->entries) {
      if (!is_identifier(entry.key) || is_reserved_name(entry.key)) {
        reading_.diagnostics.error(entry.location, fmt::format("a value cannot be kept as '{}'", entry.key),
                                   "choose a word of letters, digits and _ that is not a built-in name");
      } else if (std::ranges::count(config.model->variables, entry.key, &Variable::name) > 0 ||
                 std::ranges::count(config.argument_names, entry.key) > 0) {
        reading_.diagnostics.error(entry.location,
                                   fmt::format("the model already uses the name '{}'", entry.key),
                                   "keep the value under another name; 'read' compares it with a variable");
      }
      if (std::ranges::count(config.kept_names, entry.key) == 0) config.kept_names.add(entry.key);
      keepers_.push_back({entry.key, {role, &request}});
    }
  }
}

std::optional<Diagnostic> Availability::lack(const Expression& placeholder, const RequestPlace& place) const {
  std::optional<Diagnostic> found = lack(placeholder.root(), place);
  if (found) found->location = placeholder.location();
  return found;
}

std::optional<Diagnostic> Availability::lack(const Term& term, const RequestPlace& place) const {
  if (term.kind == Term::Kind::name) return lack_of_name(term.name, place);
  if (term.kind == Term::Kind::conditional || term.is_comparison())
    return std::nullopt;  // these can bear a null
  for (const Term& operand : term.operands) {
    if (auto found = lack(operand, place)) return found;
  }
  return std::nullopt;
}

std::optional<Diagnostic> Availability::lack_of_name(const std::string& name,
                                                     const RequestPlace& place) const {
  const Config& config = reading_.config;
  const bool argument = std::ranges::count(config.argument_names, name) > 0;
  if ((argument || name == "event" || name == "args") && place.role != Role::event) {
    return lacking(fmt::format("'{}' has no value in '{}'", name, to_text(place.role)),
                   "only an event's request has it");
  }
  if ((name == "ms" || name == "elapsed") && place.role != Role::advance) {
    return lacking(fmt::format("'{}' has a value only in the clock's 'advance'", name), {});
  }
  if (name == "pooled" && config.pool.empty())
    return lacking("'pooled' needs a 'pool'", "add one, as in 'pool: [a, b]'");
  for (const EventId id : argument ? place.events : std::span<const EventId>()) {
    const Event& event = config.model->events[id];
    if (std::ranges::count(event.arguments, name, &Argument::name) > 0) continue;
    return lacking(fmt::format("the event '{}' has no argument '{}'", event.name, name),
                   "give that event a request of its own, or send \"{{args}}\"");
  }
  const auto first = std::ranges::find(keepers_, name, &Keeper::name);
  const auto provides = [&](const Keeper& keeper) {
    return keeper.name == name && can_run_before(keeper.place, place);
  };
  if (first == keepers_.end() || std::any_of(first, keepers_.end(), provides)) return std::nullopt;
  return lacking(fmt::format("'{}' has not been kept for this request", name),
                 fmt::format("it is kept under '{}', at {}; keep it in a request that runs before this one",
                             to_text(first->place.role), to_text(first->place.node->location)));
}

}  // namespace misstep
