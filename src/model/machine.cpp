#include "misstep/model/machine.hpp"

#include <algorithm>

#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

constexpr std::uint64_t most_choices = 1024;

// Runs through every combination of the any() calls in an expression, one for each evaluation.
class ChoosingScope final : public ModelScope {
 public:
  using ModelScope::ModelScope;

  std::int64_t choose(std::int64_t low, std::int64_t high) const override {
    if (asked_ == choices_.size()) choices_.push_back({low, high});
    return choices_[asked_++].low;
  }

  bool next_combination() {
    asked_ = 0;
    while (!choices_.empty() && choices_.back().low == choices_.back().high) choices_.pop_back();
    if (!choices_.empty()) ++choices_.back().low;
    return !choices_.empty();
  }

  std::span<const IntegerRange> choices() const { return choices_; }

 private:
  // What is left of each range. Its low end is the present choice.
  mutable std::vector<IntegerRange> choices_;
  mutable std::size_t asked_ = 0;
};

// Takes transitions from one configuration, for one entity and one list of arguments.
class Stepper {
 public:
  Stepper(const Model& model, EntityId entity, std::span<const Value> arguments)
      : model_(model), entity_(entity), arguments_(arguments) {}

  template <typename Alternatives>
  std::vector<Successor> take(const Configuration& from, Alternatives&& alternatives) && {
    take_any(from, alternatives);
    return std::move(successors_);
  }

 private:
  template <typename Alternatives>
  void take_any(const Configuration& from, Alternatives& alternatives) {
    if (!from.unsettled.empty() && !std::ranges::empty(alternatives)) {
      // Guards and actions need values, so a range that no read has settled is tried value by value.
      Configuration settled = from;
      const auto [position, range] = settled.unsettled.back();
      settled.unsettled.pop_back();
      if (range.width() >= most_choices) throw TooManyChoices();
      for (std::uint64_t step = 0; step <= range.width(); ++step) {
        settled.values[position] = range.low + static_cast<std::int64_t>(step);
        take_any(settled, alternatives);
      }
      return;
    }
    const ModelScope scope(model_, from, entity_, arguments_);
    const std::size_t before = successors_.size();
    for (const Transition& transition : alternatives) {
      const auto holds = [&](const Condition& condition) {
        return condition.test.holds(scope) == condition.wanted;
      };
      if (std::ranges::all_of(transition.guard, holds)) act(transition, 0, from);
    }
    if (successors_.size() == before) add({nullptr, from, {}});
  }

  void act(const Transition& transition, std::size_t done, Configuration configuration) {
    if (done == transition.actions.size()) return finish(transition, std::move(configuration));
    const Assignment& action = transition.actions[done];
    const std::size_t position = position_of(model_, entity_, action.variable);
    ChoosingScope scope(model_, configuration, entity_, arguments_);
    do {
      Configuration next = configuration;
      next.values[position] = action.value.evaluate(scope);
      if (can_stay_unsettled(transition, done) && scope.choices().size() == 1 &&
          scope.choices().back().width() > 0) {
        next.unsettled.push_back({position, scope.choices().back()});
        return act(transition, done + 1, std::move(next));
      }
      act(transition, done + 1, std::move(next));
    } while (scope.next_combination());
  }

  // `x = any(low, high)`, where nothing else in the transition touches x.
  bool can_stay_unsettled(const Transition& transition, std::size_t index) const {
    const Assignment& action = transition.actions[index];
    if (action.value.root().kind != Term::Kind::function || action.value.root().name != "any") return false;
    const std::string& name = model_.variables[action.variable].name;
    return std::ranges::none_of(transition.outputs,
                                [&](const Template& output) { return output.uses(name); }) &&
           std::ranges::none_of(std::span(transition.actions).subspan(index + 1),
                                [&](const Assignment& later) {
                                  return later.variable == action.variable || later.value.uses(name);
                                });
  }

  void finish(const Transition& transition, Configuration configuration) {
    configuration.states[entity_] = transition.to;
    std::vector<Value> outputs;
    outputs.reserve(transition.outputs.size());
    for (const Template& output : transition.outputs) {
      outputs.push_back(output.value(ModelScope(model_, configuration, entity_, arguments_)));
    }
    add({&transition, std::move(configuration), std::move(outputs)});
  }

  void add(Successor successor) {
    if (successors_.size() >= 4 * most_choices) throw TooManyChoices();
    successors_.push_back(std::move(successor));
  }

  const Model& model_;
  EntityId entity_;
  std::span<const Value> arguments_;
  std::vector<Successor> successors_;
};

auto transitions_of(const Model& model, std::span<const TransitionId> ids) {
  return ids | std::views::transform(
                   [&model](TransitionId id) -> const Transition& { return model.transitions[id]; });
}

}  // namespace

std::size_t Configuration::hash() const {
  std::size_t hash = unsettled.size();
  for (const StateId state : states) hash = mixed(hash, index_of(state));
  for (const Value& value : values) hash = mixed(hash, value.hash());
  return hash;
}

bool Configuration::is_unsettled(std::size_t position) const {
  return std::ranges::count(unsettled, position, &Unsettled::position) > 0;
}

Value ModelScope::get(Slot slot) const {
  const auto index = static_cast<std::size_t>(slot);
  if (index < model_.variables.size()) {
    return configuration_.values[position_of(model_, entity_, static_cast<VariableId>(index))];
  }
  const std::size_t argument = index - model_.variables.size();
  return argument < arguments_.size() ? arguments_[argument] : Value();
}

std::vector<Configuration> start_configurations(const Model& model) {
  std::vector<Configuration> all(1);
  for (std::size_t entity = 0; entity < model.entities; ++entity) {
    std::vector<Configuration> grown;
    for (const Configuration& partial : all) {
      for (const StateId start : model.starts) {
        Configuration& next = grown.emplace_back(partial);
        next.states.add(start);
        for (const Variable& variable : model.variables) next.values.push_back(variable.initial);
      }
    }
    all = std::move(grown);
  }
  return all;
}

Call with_computed_arguments(const Model& model, const Configuration& configuration, Call call) {
  const std::vector<Argument>& arguments = model.events[call.event].arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto* computed = std::get_if<Template>(&arguments[i].domain);
    if (computed != nullptr && call.arguments[i].is_null()) {
      call.arguments[i] = computed->value(ModelScope(model, configuration, call.entity, call.arguments));
    }
  }
  return call;
}

std::vector<Successor> successors(const Model& model, const Configuration& from, const Call& call) {
  return Stepper(model, call.entity, call.arguments)
      .take(from, transitions_of(model, model.cell(from.states[call.entity], call.event)));
}

std::vector<Successor> successors(const Model& model, const Configuration& from, EntityId entity,
                                  const StateTimer& timer) {
  return Stepper(model, entity, {}).take(from, transitions_of(model, timer.alternatives));
}

std::vector<Successor> successors(const Model& model, const Configuration& from, const Call& call,
                                  std::span<const Transition> alternatives) {
  return Stepper(model, call.entity, call.arguments).take(from, alternatives);
}

Duration timer_length(const Model& model, const Configuration& configuration, EntityId entity, TimerId id) {
  constexpr Duration longest = std::chrono::hours(24 * 36500);
  const Timer& timer = model.timers[id];
  if (!timer.count) return timer.unit;
  const double count = timer.count->evaluate(ModelScope(model, configuration, entity)).number().value_or(0);
  return count * in_seconds(timer.unit) > in_seconds(longest) ? longest
                                                              : scaled(timer.unit, std::max(0.0, count));
}

bool starts_timer(const Model& model, const Transition& transition, TimerId timer) {
  return std::ranges::count(model.states[transition.from].timers, timer, &StateTimer::timer) == 0 ||
         std::ranges::count(transition.restarts, timer) > 0;
}

}  // namespace misstep
