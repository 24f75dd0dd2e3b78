#include "misstep/learn/alphabet.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/model/machine.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_calls_of_an_event = 64;

Value::List values_to_try(const Argument& argument) {
  constexpr std::uint64_t widest_tried_whole = 4;
  if (const auto* listed = std::get_if<Value::List>(&argument.domain)) return *listed;
  const auto* range = std::get_if<IntegerRange>(&argument.domain);
  if (range == nullptr) return {Value()};
  if (range->width() > widest_tried_whole) return {range->low, range->high};
  Value::List all;
  while (all.size() <= range->width()) all.emplace_back(range->low + std::ssize(all));
  return all;
}

std::vector<Call> calls_of(const Model& model, EventId id) {
  const Event& event = model.events[id];
  std::vector<Call> calls{{id}};
  for (const Argument& argument : event.arguments) {
    const Value::List values = values_to_try(argument);
    if (calls.size() * values.size() > most_calls_of_an_event) {
      throw InputError(event.location,
                       fmt::format("'{}' has more than {} combinations of arguments to try in every state",
                                   event.name, most_calls_of_an_event),
                       "list a few values that matter for each argument");
    }
    for (const Call& partial : std::exchange(calls, {})) {
      for (const Value& value : values) calls.emplace_back(partial).arguments.push_back(value);
    }
  }
  return calls;
}

}  // namespace

Alphabet alphabet_of(const Model& model) {
  if (model.events.empty())
    throw InputError(model.location, "the model has no events", "list them, as in 'events: {pay: {}}'");
  Configuration start{.states = {StateId{}}};
  for (const Variable& variable : model.variables) start.values.push_back(variable.initial);
  Alphabet alphabet;
  for (const EventId event : model.events.ids()) {
    for (Call& call : calls_of(model, event))
      alphabet.add(with_computed_arguments(model, start, std::move(call)));
  }
  return alphabet;
}

std::string describe(const Model& model, const Alphabet& alphabet, const Word& word) {
  std::vector<std::string> parts;
  for (auto input = word.begin(); input != word.end();) {
    const auto other = std::find_if(input, word.end(), [&](InputId later) { return later != *input; });
    const std::string call = describe(model, alphabet[*input]);
    parts.push_back(other - input > 1 ? fmt::format("{} ×{}", call, other - input) : call);
    input = other;
  }
  return joined(parts, ", ");
}

}  // namespace misstep
