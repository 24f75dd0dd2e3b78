
#include <fmt/core.h>

#include "interrupt_names.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/repetition.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

Value::Object arguments_of(const Model& model, const Call& call) {
  Value::Object given;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    if (!call.arguments[i].is_null())
      given.emplace_back(model.events[call.event].arguments[i].name, call.arguments[i]);
  }
  return given;
}

Value::Object call_members(const Model& model, const Call& call) {
  Value::Object members{{"event", model.events[call.event].name}};
  if (Value::Object given = arguments_of(model, call); !given.empty())
    members.emplace_back("args", std::move(given));
  if (call.entity != EntityId{}) members.emplace_back("entity", index_of(call.entity) + 1);
  return members;
}

Value call_value(const Model& model, const Call& call) {
  Value::Object members = call_members(model, call);
  return members.size() == 1 ? members.front().second : Value(std::move(members));
}

}  // namespace

std::string_view to_text(Interrupt interrupt) {
  return interrupt_names.at(static_cast<std::size_t>(interrupt));
}

Value step_value(const Model& model, const Step& step) {
  if (step.kind == Step::Kind::call) return call_value(model, step.calls.front());
  if (step.kind == Step::Kind::wait) return Value::Object{{"wait", to_text(step.delay)}};
  Value::Object members;
  if (step.kind == Step::Kind::race) {
    Value::List calls;
    for (const Call& call : step.calls) calls.push_back(call_value(model, call));
    members.emplace_back("race", std::move(calls));
  } else {
    members = call_members(model, step.calls.front());
    members.emplace_back("interrupt", to_text(step.interrupt));
  }
  if (step.delay > Duration::zero()) members.emplace_back("delay", to_text(step.delay));
  if (step.reset) members.emplace_back("reset", true);
  return members;
}

Value steps_value(const Model& model, std::span<const Step> steps) {
  constexpr std::size_t longest_period = 32, fewest_times = 2;
  Value::List list;
  while (!steps.empty()) {
    const Repetition loop = opening_loop(steps, longest_period, fewest_times);
    if (loop.times == 1) {
      list.push_back(step_value(model, steps.front()));
    } else {
      list.emplace_back(
          Value::Object{{"repeat", steps_value(model, steps.first(loop.period))}, {"times", loop.times}});
    }
    steps = steps.subspan(loop.length());
  }
  return list;
}

std::string describe(const Model& model, const Call& call) {
  std::vector<std::string> given;
  for (const auto& [name, value] : arguments_of(model, call))
    given.push_back(name + ": " + to_yaml_line(value));
  std::string text = model.events[call.event].name;
  if (!given.empty()) text += "(" + joined(given, ", ") + ")";
  if (model.entities > 1) text += fmt::format(" on entity {}", index_of(call.entity) + 1);
  return text;
}

std::string describe(const Model& model, const Step& step) {
  if (step.kind == Step::Kind::wait) return "wait " + to_text(step.delay);
  std::vector<std::string> calls;
  calls.reserve(step.calls.size());
  for (const Call& call : step.calls) calls.push_back(describe(model, call));
  const std::string delay = to_text(step.delay);
  if (step.kind == Step::Kind::call) return calls.front();
  if (step.kind == Step::Kind::race) {
    return "race: " + joined(calls, " | ") + (step.delay > Duration::zero() ? ", " + delay + " apart" : "");
  }
  switch (step.interrupt) {
    case Interrupt::half_sent:
      return calls.front() + ", half sent";
    case Interrupt::abandoned:
      return fmt::format("{}, abandoned {}after {}", calls.front(), step.reset ? "by reset " : "", delay);
    case Interrupt::stalled:
      return fmt::format("{}, stalled half-way for {}", calls.front(), delay);
    default:
      return fmt::format("{}, with a restart after {}", calls.front(), delay);
  }
}

}  // namespace misstep
