#include "names.hpp"

#include <unordered_map>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// clang-format off
enum class Builtin : Slot {
  event, args, env, target, unique, serial, nonce, pooled, ms, elapsed,
  status, header, body, json, closed,
};
// clang-format on

// A slot holds its kind of name in its low bits, and an index in the rest.
enum class NameKind : Slot { builtin, kept, variable, argument };
constexpr Slot name_kinds = 4;

constexpr Slot slot_of(NameKind kind, std::size_t index) {
  return static_cast<Slot>(index) * name_kinds + static_cast<Slot>(kind);
}
constexpr Slot slot_of(Builtin name) {
  return slot_of(NameKind::builtin, static_cast<std::size_t>(name));
}

Value variable_value(const RequestContext& context, VariableId variable) {
  const Model& model = *context.config->model;
  if (context.configuration == nullptr) return model.variables[variable].initial;
  return context.configuration->values[position_of(model, context.entity_id, variable)];
}

Value argument_value(const RequestContext& context, std::string_view name) {
  if (context.call == nullptr) return {};
  const std::vector<Argument>& declared = context.config->model->events[context.call->event].arguments;
  for (std::size_t i = 0; i < declared.size(); ++i) {
    if (declared[i].name == name) return context.call->arguments[i];
  }
  return {};
}

Value all_arguments(const Model& model, const Call& call) {
  Value::Object members;
  members.reserve(call.arguments.size());
  for (const Argument& argument : model.events[call.event].arguments) {
    members.emplace_back(argument.name, call.arguments[members.size()]);
  }
  return members;
}

Value in_milliseconds(Duration length) {
  return std::chrono::round<std::chrono::milliseconds>(length).count();
}

Value builtin_value(const RequestContext& context, Builtin name) {
  const Config& config = *context.config;
  const Identity* identity = context.entity != nullptr ? context.entity : context.sequence;
  switch (name) {
    case Builtin::event:
      return context.call != nullptr ? Value(config.model->events[context.call->event].name) : Value();
    case Builtin::args:
      return context.call != nullptr ? all_arguments(*config.model, *context.call) : Value();
    case Builtin::env:
      return config.environment;
    case Builtin::target:
      return config.endpoint.text;
    case Builtin::unique:
      return identity != nullptr ? Value(identity->unique) : Value();
    case Builtin::serial:
      return identity != nullptr ? Value(identity->serial) : Value();
    case Builtin::pooled:
      return identity != nullptr && !identity->pooled.empty() ? Value(identity->pooled) : Value();
    case Builtin::nonce:
      return fmt::format("n{:016x}", context.nonce);
    case Builtin::ms:
      return in_milliseconds(context.move);
    case Builtin::elapsed:
      return in_milliseconds(context.elapsed);
    default:
      return {};
  }
}

// Lines of one name are one list (RFC 9110, 5.3). Set-Cookie is no list, so its first line stands alone.
Value header_value(const Headers& headers, std::string_view wanted) {
  std::optional<std::string> all;
  for (const auto& [name, value] : headers) {
    if (!equal_ignoring_case(name, wanted)) continue;
    if (equal_ignoring_case(name, "Set-Cookie")) return value;
    all = all ? std::move(*all) + ", " + value : value;
  }
  return all ? Value(std::move(*all)) : Value();
}

Value all_headers(const Reply& reply) {
  std::unordered_map<std::string, Headers> lines_by_name;
  for (const auto& line : reply.headers) lines_by_name[lowered(line.first)].push_back(line);
  Value::Object members;
  for (const auto& [name, value] : reply.headers) {
    if (const auto lines = lines_by_name.extract(lowered(name)))
      members.emplace_back(lines.key(), header_value(lines.mapped(), name));
  }
  return members;
}

}  // namespace

Value kept_value(const RequestContext& context, KeptId name) {
  for (const Kept* kept : {context.entity != nullptr ? &context.entity->kept : nullptr,
                           context.sequence != nullptr ? &context.sequence->kept : nullptr, context.login}) {
    if (kept != nullptr && index_of(name) < kept->size() && !(*kept)[name].is_null()) return (*kept)[name];
  }
  return {};
}

Vocabulary request_vocabulary(const Config& config) {
  Vocabulary vocabulary;
  std::vector<Vocabulary::Name>& names = vocabulary.names;
  for (std::size_t i = 0; const std::string& name : config.kept_names) {
    names.push_back({name, Type::any, slot_of(NameKind::kept, i++)});
  }
  for (std::size_t i = 0; const std::string& name : config.argument_names) {
    names.push_back({name, Type::any, slot_of(NameKind::argument, i++)});
  }
  for (std::size_t i = 0; const Variable& variable : config.model->variables) {
    names.push_back({variable.name, type_of(variable.initial), slot_of(NameKind::variable, i++)});
  }
  names.insert(names.end(), {{"event", Type::text, slot_of(Builtin::event)},
                             {"args", Type::object, slot_of(Builtin::args)},
                             {"env", Type::object, slot_of(Builtin::env)},
                             {"target", Type::text, slot_of(Builtin::target)},
                             {"unique", Type::text, slot_of(Builtin::unique)},
                             {"serial", Type::integer, slot_of(Builtin::serial)},
                             {"nonce", Type::text, slot_of(Builtin::nonce)},
                             {"pooled", Type::text, slot_of(Builtin::pooled)},
                             {"ms", Type::integer, slot_of(Builtin::ms)},
                             {"elapsed", Type::integer, slot_of(Builtin::elapsed)}});
  return vocabulary;
}

Vocabulary reply_vocabulary(const Config& config) {
  Vocabulary vocabulary = request_vocabulary(config);
  vocabulary.names.insert(vocabulary.names.begin(), {{"status", Type::integer, slot_of(Builtin::status)},
                                                     {"header", Type::object, slot_of(Builtin::header)},
                                                     {"body", Type::text, slot_of(Builtin::body)},
                                                     {"json", Type::any, slot_of(Builtin::json)},
                                                     {"closed", Type::boolean, slot_of(Builtin::closed)}});
  return vocabulary;
}

Value RequestScope::get(Slot slot) const {
  const auto index = static_cast<std::size_t>(slot / name_kinds);
  switch (static_cast<NameKind>(slot % name_kinds)) {
    case NameKind::kept:
      return kept_value(context_, static_cast<KeptId>(index));
    case NameKind::variable:
      return variable_value(context_, static_cast<VariableId>(index));
    case NameKind::argument:
      return argument_value(context_, context_.config->argument_names[index]);
    default:
      return builtin_value(context_, static_cast<Builtin>(index));
  }
}

Value ReplyScope::get(Slot slot) const {
  const bool answered = reply_.fate == Fate::answered;
  switch (slot) {
    case slot_of(Builtin::status):
      return answered ? Value(reply_.status) : Value();
    case slot_of(Builtin::header):
      return all_headers(reply_);
    case slot_of(Builtin::body):
      return answered ? Value(reply_.body) : Value();
    case slot_of(Builtin::json):
      if (!json_) json_ = parse_json(reply_.body).value_or(Value());
      return *json_;
    case slot_of(Builtin::closed):
      return reply_.fate == Fate::closed;
    default:
      return RequestScope(context_).get(slot);
  }
}

Value ReplyScope::member(Slot slot, std::string_view key) const {
  if (slot != slot_of(Builtin::header)) return get(slot)[key];
  return header_value(reply_.headers, key);
}

}  // namespace misstep
