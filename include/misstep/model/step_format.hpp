#pragma once

#include <span>
#include <string>
#include <string_view>

#include "misstep/core/step.hpp"
#include "misstep/core/yaml.hpp"
#include "misstep/model/model.hpp"

// Steps as users read and write them.
namespace misstep {

std::string_view to_text(Interrupt interrupt);  // "half-sent"

// `pay`, or a map such as `{event: refund, args: {amount: 5}}`.
Value step_value(const Model& model, const Step& step);

// A list of steps, in which long loops are folded into `repeat`.
Value steps_value(const Model& model, std::span<const Step> steps);

// Reads such a list, and writes its loops out.
Steps read_steps(const Model& model, const YamlNode& list, Diagnostics& diagnostics);

// In words: "refund(amount: 5) on entity 2", "race: pay | cancel", "wait 29m".
std::string describe(const Model& model, const Call& call);
std::string describe(const Model& model, const Step& step);

}  // namespace misstep
