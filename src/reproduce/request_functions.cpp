#include "request_functions.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "shell.hpp"

namespace misstep {
namespace {

// The same order and the same treatment of a close as in tell().
std::string telling_as_jq(const Telling& telling, const Translation& translation) {
  std::string on_close, on_answer;
  for (const auto& [member, told] : telling_order) {
    const std::optional<Expression>& test = telling.*member;
    if (!test) continue;
    const std::string branch =
        fmt::format("holds({}) then \"{}\"\n  elif ", translation.as_jq(*test), to_text(told));
    on_answer += branch;
    if (test->uses("closed")) on_close += ".closed and " + branch;
  }
  if (!telling.refused && !on_close.empty() && telling.accepted && telling.accepted->uses("closed")) {
    on_close += ".closed then \"refused\"\n  elif ";
  }
  const std::string branches = fmt::format("if {}lost then \"unknown\"\n  elif {}", on_close, on_answer);
  return fmt::format("{}else \"{}\" end", branches.substr(0, branches.rfind("elif ")),
                     !telling.accepted  ? "accepted"
                     : !telling.refused ? "refused"
                                        : "unmatched");
}

std::string key_for(const Config& config, const Keep& keep, EntityId entity) {
  return key_of(config.kept_names[keep.name], keep.is_the_sequences ? EntityId{} : entity);
}

}  // namespace

RequestFunctions::RequestFunctions(const Config& config) : config_(config) {
  for (std::size_t entity = 0; entity < config.model->entities; ++entity) {
    for (const char* name : {"unique", "serial", "pooled"})
      kept_.insert(key_of(name, static_cast<EntityId>(entity)));
  }
}

KeptKeys RequestFunctions::keys_needed(const RequestSpec& spec, const RequestContext& context) const {
  const Translation translation(spec, context, kept_);
  KeptKeys keys;
  for (const Expression* placeholder : spec.placeholders())
    translation.add_keys_needed(placeholder->root(), keys);
  return keys;
}

bool RequestFunctions::can_send(const RequestSpec& spec, const RequestContext& context) const {
  return std::ranges::includes(kept_, keys_needed(spec, context));
}

std::string RequestFunctions::telling_for(const RequestSpec& spec, const Translation& translation) {
  const std::string rule =
      telling_as_jq(spec.close || spec.replies == 0 ? Telling() : spec.telling, translation);
  std::string& name = names_by_text_[rule];
  if (name.empty()) {
    name = fmt::format("told_{}", ++uses_of_name_["told"]);
    tellings_ += fmt::format("def {}:\n  {};\n", name, rule);
  }
  return name;
}

std::string RequestFunctions::reading_for(const RequestSpec& spec, EntityId entity,
                                          const Translation& translation) {
  const auto member = [&](const std::string& key, const Expression& value) {
    return fmt::format("{}: safely({})", to_json(key), translation.as_jq(value));
  };
  std::vector<std::string> reads, keeps, optional, spent;
  for (const Read& read : spec.reads) reads.push_back(member(read.name, read.value));
  for (const Keep& keep : spec.keeps) {
    const std::string key = key_for(config_, keep, entity);
    const std::string kept =
        keep.is_followed_location ? to_json(key) + ": safely(followed_location)" : member(key, keep.value);
    (keep.may_lack ? optional : keeps).push_back(kept);
    if (keep.is_spent) spent.push_back(kept);
  }
  std::string reading = "{told: " + telling_for(spec, translation);
  if (!reads.empty()) reading += ", read: {" + joined(reads, ", ") + "}";
  if (!keeps.empty()) reading += ", keep: {" + joined(keeps, ", ") + "}";
  if (!optional.empty()) reading += ", optional: {" + joined(optional, ", ") + "}";
  if (!spent.empty()) reading += ", spent: ({" + joined(spent, ", ") + "} | successors($kept))";
  if (spec.until) reading += fmt::format(", finished: holds({})", translation.as_jq(*spec.until));
  return reading + "}";
}

std::string RequestFunctions::function_for(const RequestSpec& spec, const RequestContext& context,
                                           std::string_view purpose) {
  const Translation translation(spec, context, kept_);
  const std::string lines = sending_lines(spec, config_, translation);
  const std::string reading = reading_for(spec, context.entity_id, translation);
  for (const Keep& keep : spec.keeps) kept_.insert(key_for(config_, keep, context.entity_id));

  std::string& name = names_by_text_[lines + reading];
  if (!name.empty()) return name;
  name = "send_" + slug(purpose);
  std::ranges::replace(name, '-', '_');
  if (const int uses = ++uses_of_name_[name]; uses > 1) name += fmt::format("__{}", uses);
  functions_ += fmt::format("{}() {{\n{}}}\n\n", name, lines);
  readings_ +=
      fmt::format("{} $request == \"{}\" then {}\n  ", readings_.empty() ? "if" : "elif", name, reading);
  return name;
}

std::string RequestFunctions::rules() const {
  return fmt::format("{}def reading($request):\n  {}else {{}} end;\n", tellings_, readings_);
}

}  // namespace misstep
