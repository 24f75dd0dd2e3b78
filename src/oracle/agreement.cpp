#include "agreement.hpp"

#include <algorithm>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// A socket gives 10 as "10" and a ledger as "10.00", and a table's author writes `10` for each.
bool same_value(const Value& expected, const Value& actual) {
  if (expected == actual || (!actual.is_null() && to_text(expected) == to_text(actual))) return true;
  return expected.if_integer() != nullptr && parse_whole_number(to_text(actual)) == *expected.if_integer();
}

auto unsettled_at(const Configuration& configuration, std::size_t position) {
  return std::ranges::find(configuration.unsettled, position, &Configuration::Unsettled::position);
}

}  // namespace

bool output_agrees(const Operation& operation, const Successor& way) {
  return !operation.reading.output || way.outputs.empty() ||
         std::ranges::any_of(way.outputs, [&](const Value& allowed) {
           return same_value(allowed, *operation.reading.output);
         });
}

Mismatch reply_mismatch(const Operation& operation, const Successor& way) {
  if ((way.effect() == Effect::accept) != (operation.outcome == Outcome::accepted)) return Mismatch::outcome;
  return output_agrees(operation, way) ? Mismatch::none : Mismatch::output;
}

Mismatch reading_mismatch(const Model& model, const Operation& operation,
                          const Configuration& configuration) {
  const Reading& reading = operation.reading;
  if (reading.state && !std::ranges::binary_search(reading.states, configuration.states[operation.entity])) {
    return Mismatch::state;
  }
  for (const auto& [variable, value] : reading.variables) {
    const std::size_t position = position_of(model, operation.entity, variable);
    const auto open = unsettled_at(configuration, position);
    if (open == configuration.unsettled.end()) {
      if (!same_value(configuration.values[position], value)) return Mismatch::value;
    } else if (const auto number = parse_whole_number(to_text(value));
               !number || *number < open->range.low || *number > open->range.high) {
      return Mismatch::value;
    }
  }
  return Mismatch::none;
}

void settle_by(const Model& model, const Operation& operation, Configuration& configuration) {
  for (const auto& [variable, value] : operation.reading.variables) {
    const std::size_t position = position_of(model, operation.entity, variable);
    if (const auto open = unsettled_at(configuration, position); open != configuration.unsettled.end()) {
      configuration.values[position] = *parse_whole_number(to_text(value));
      configuration.unsettled.erase(open);
    }
  }
}

}  // namespace misstep
