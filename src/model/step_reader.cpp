#include <algorithm>

#include <fmt/core.h>

#include "interrupt_names.hpp"
#include "misstep/core/text.hpp"
#include "misstep/model/step_format.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_steps = 1'000'000;

class StepReader {
 public:
  StepReader(const Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {}

  Steps steps(const YamlNode& list) {
    Steps all;
    for (const YamlNode& node : list.one_or_many()) {
      if (const YamlNode* body = node.find("repeat")) {
        add_loop(node, *body, all);
      } else {
        all.push_back(step(node));
      }
    }
    return all;
  }

 private:
  void allow_keys(const YamlNode& node, const std::vector<std::string>& keys) {
    expect_keys(node, keys, diagnostics_);
  }

  void add_loop(const YamlNode& node, const YamlNode& body_node, Steps& all) {
    allow_keys(node, {"repeat", "times"});
    const YamlNode* times_node = node.find("times");
    if (times_node == nullptr) return diagnostics_.error(node.location, "'repeat' needs 'times'");
    const auto times =
        static_cast<std::size_t>(expect_integer(*times_node, 1, most_steps, diagnostics_).value_or(0));
    const Steps body = steps(body_node);
    if (all.size() + body.size() * times > most_steps) {
      return diagnostics_.error(node.location, fmt::format("more than the limit of {} steps", most_steps));
    }
    for (std::size_t done = 0; done < times; ++done) all.insert(all.end(), body.begin(), body.end());
  }

  Step step(const YamlNode& node) {
    if (const YamlNode* length = node.find("wait")) {
      allow_keys(node, {"wait"});
      return Step::wait(expect_duration(*length, diagnostics_).value_or(Duration::zero()));
    }
    Step read;
    if (const YamlNode* rivals = node.find("race")) {
      allow_keys(node, {"race", "delay"});
      read.kind = Step::Kind::race;
      for (const YamlNode& rival : rivals->one_or_many()) {
        allow_keys(rival, {"event", "args", "entity"});
        read.calls.push_back(call(rival));
      }
      if (read.calls.size() < 2 || read.calls.size() > 4)
        diagnostics_.error(node.location, "a race has two to four calls");
    } else {
      allow_keys(node, {"event", "args", "entity", "interrupt", "delay", "reset"});
      read.calls.push_back(call(node));
      if (const YamlNode* how = node.find("interrupt")) read_interrupt(*how, read);
    }
    if (const YamlNode* delay = node.find("delay")) {
      read.delay = expect_duration(*delay, diagnostics_).value_or(Duration::zero());
      if (read.kind == Step::Kind::call)
        diagnostics_.error(delay->location, "'delay' belongs to a race or an interrupt");
    }
    if (const YamlNode* reset = node.find("reset")) {
      read.reset = expect_boolean(*reset, diagnostics_).value_or(false);
      if (read.reset && read.kind == Step::Kind::call)
        diagnostics_.error(reset->location, "'reset' belongs to an interrupt", "add 'interrupt: abandoned'");
    }
    return read;
  }

  void read_interrupt(const YamlNode& node, Step& step) {
    step.kind = Step::Kind::interrupt;
    const auto* name = std::ranges::find(interrupt_names, node.text);
    if (name == interrupt_names.end()) {
      return diagnostics_.error(node.location, fmt::format("unknown interrupt '{}'", node.text),
                                suggestion(node.text, interrupt_names));
    }
    step.interrupt = static_cast<Interrupt>(name - interrupt_names.begin());
  }

  Call call(const YamlNode& node) {
    const YamlNode* name = node.is_map() ? node.find("event") : &node;
    const std::optional<EventId> event = name != nullptr ? find_event(model_, name->text) : std::nullopt;
    if (!event) {
      std::vector<std::string> known;
      for (const Event& each : model_.events) known.push_back(each.name);
      const std::string wrong = name != nullptr ? name->text : "";
      diagnostics_.error(
          node.location,
          wrong.empty() ? "this step names no event" : fmt::format("the model has no event '{}'", wrong),
          suggestion(wrong, known));
      return {};
    }
    Call read{.event = *event, .arguments = arguments(node, model_.events[*event])};
    if (const YamlNode* entity = node.find("entity")) {
      const auto most = static_cast<std::int64_t>(model_.entities);
      read.entity = static_cast<EntityId>(expect_integer(*entity, 1, most, diagnostics_).value_or(1) - 1);
    }
    return read;
  }

  std::vector<Value> arguments(const YamlNode& node, const Event& event) {
    const YamlNode* given = node.find("args");
    std::vector<std::string> names;
    std::vector<Value> values;
    for (const Argument& argument : event.arguments) {
      names.push_back(argument.name);
      const YamlNode* value = given != nullptr ? given->find(argument.name) : nullptr;
      values.push_back(value != nullptr ? value->value() : Value());
      if (value == nullptr && !std::holds_alternative<Template>(argument.domain)) {
        diagnostics_.error(node.location,
                           fmt::format("'{}' needs the argument '{}'", event.name, argument.name),
                           fmt::format("write {{event: {}, args: {{{}: …}}}}", event.name, argument.name));
      } else if (value != nullptr && std::holds_alternative<IntegerRange>(argument.domain) &&
                 values.back().if_integer() == nullptr) {
        diagnostics_.error(value->location, fmt::format("'{}' is a whole number", argument.name));
      }
    }
    if (given != nullptr && expect_map(*given, "'args'", diagnostics_)) allow_keys(*given, names);
    return values;
  }

  const Model& model_;
  Diagnostics& diagnostics_;
};

}  // namespace

Steps read_steps(const Model& model, const YamlNode& list, Diagnostics& diagnostics) {
  return StepReader(model, diagnostics).steps(list);
}

}  // namespace misstep
