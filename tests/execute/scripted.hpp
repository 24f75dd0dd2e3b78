#pragma once

#include "support/stage.hpp"

namespace misstep::simulation {

using Ending = Trace::Ending;
using Words = std::vector<std::string>;

// A stage whose config gives its own `events`, and that lists the events which reach it.
struct Scripted : Stage {
  Scripted(const std::string& model, const std::string& rest)
      : Stage(config_from("model: " + model + "\ntarget: http://127.0.0.1:1\ntimeout: 1s\n" + rest)) {
    rules = [](Thing&, const Visit&) -> Task<bool> { co_return true; };
    front = [this](const Visit& visit) {
      if (!visit.event.empty()) sent.push_back(visit.event);
      return script(visit);
    };
  }

  Words sent;
  std::function<std::optional<Response>(const Visit&)> script = [](const Visit&) { return std::nullopt; };
};

inline const std::string creating = "create: {send: POST /things, keep: {id: json.id}}\n";
inline const std::string keyed =
    creating + "events: {go: {send: 'POST /things/{{id}}/go', headers: {Key: '{{nonce}}'}}}\n";
inline constexpr const char* one_event = "{states: {open: {go: {}}}}";

}  // namespace misstep::simulation
