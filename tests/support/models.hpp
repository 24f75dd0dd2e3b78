#pragma once

#include "misstep/formats/load.hpp"
#include "misstep/model/step_format.hpp"
#include "misstep/model/visibility.hpp"

// Models, steps and visibilities from short text.
namespace misstep::written {

inline constexpr const char* ticket = R"(
states:
  reported: {open: open, reject: rejected}
  open: {start: working, reject: rejected}
  working: {review: in review, reject: rejected}
  in review: {open: open, start: working, deliver: delivered, reject: rejected}
  delivered: {reopen: reopened}
  rejected: {}
  reopened: {start: working}
)";

inline Model model(const std::string& yaml) {
  Diagnostics diagnostics;
  return read_model(parse_yaml(make_source("model.yaml", yaml)), diagnostics);
}

inline Steps steps(const Model& model, const std::string& yaml) {
  Diagnostics diagnostics;
  Steps read = read_steps(model, parse_yaml(make_source("steps.yaml", yaml)), diagnostics);
  diagnostics.throw_if_errors();
  return read;
}

inline Visibility visibility(const Model& model, bool shows_state) {
  Visibility seen{.observes = shows_state, .delayed = !shows_state};
  for (const StateId state : model.states.ids())
    seen.looks.add(shows_state ? static_cast<std::uint32_t>(state) : 0);
  return seen;
}

}  // namespace misstep::written
