#include "misstep/model/boundaries.hpp"

#include <algorithm>
#include <numeric>

#include "misstep/core/hash.hpp"

namespace misstep {
namespace {

// The value of a range that is nearest to zero.
std::int64_t plainest_in(const IntegerRange& range) {
  return std::clamp<std::int64_t>(0, range.low, range.high);
}

// Finds, for one event in one configuration, where each integer argument tips a comparison.
class BoundaryFinder {
 public:
  BoundaryFinder(const Model& model, const Configuration& configuration, EntityId entity, EventId event)
      : model_(model), configuration_(configuration), arguments_(model.events[event].arguments) {
    plainest_ = {.event = event, .entity = entity};
    for (const Argument& argument : arguments_) {
      Value::List& values = values_.emplace_back();
      if (const auto* range = std::get_if<IntegerRange>(&argument.domain)) {
        values = {plainest_in(*range)};
      } else if (const auto* listed = std::get_if<Value::List>(&argument.domain)) {
        values = *listed;
      } else {
        values = {Value()};
      }
      plainest_.arguments.push_back(values.front());
    }
  }

  std::vector<Value::List> values() && {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      const auto* range = std::get_if<IntegerRange>(&arguments_[index].domain);
      if (range == nullptr) continue;
      std::vector<std::int64_t> points{range->low, plainest_in(*range), range->high};
      if (range->high > 0 && range->low <= 0) points.push_back(1);  // zero often changes nothing
      for (const Call& others : settings_of_others(index)) add_tipping_points(others, index, *range, points);
      const auto distance = [](std::int64_t point) {
        return std::pair(point < 0 ? -(point + 1) : point, point);
      };
      std::ranges::sort(points, {}, distance);
      points.erase(std::unique(points.begin(), points.end()), points.end());
      values_[index].assign(points.begin(), points.end());
    }
    return std::move(values_);
  }

 private:
  // A comparison may weigh one argument against another, so each other one is varied in turn.
  std::vector<Call> settings_of_others(std::size_t index) const {
    constexpr std::size_t most_each = 4;
    std::vector<Call> calls{plainest_};
    for (std::size_t other = 0; other < arguments_.size(); ++other) {
      for (std::size_t value = 1; other != index && value < std::min(most_each, values_[other].size());
           ++value) {
        calls.emplace_back(plainest_).arguments[other] = values_[other][value];
      }
    }
    return calls;
  }

  void add_tipping_points(const Call& call, std::size_t index, const IntegerRange& range,
                          std::vector<std::int64_t>& points) const {
    const auto search = [&](const Expression& expression) {
      if (!expression.uses(arguments_[index].name)) return;
      for (const Term* term : expression.terms()) {
        const bool extreme =
            term->kind == Term::Kind::function && (term->name == "min" || term->name == "max");
        if (!term->is_comparison() && !extreme) continue;
        const Term& right = term->operands[1];
        for (const Term& side :
             right.kind == Term::Kind::list ? std::span(right.operands) : std::span(&right, 1)) {
          bisect({expression, term->operands[0], side}, call, index, range, points);
        }
      }
    };
    for (const TransitionId id : model_.cell(configuration_.states[call.entity], call.event)) {
      const Transition& transition = model_.transitions[id];
      for (const Condition& condition : transition.guard) search(condition.test);
      for (const Assignment& action : transition.actions) search(action.value);
      for (const Template& output : transition.outputs) {
        if (const Expression* computed = output.sole_placeholder()) search(*computed);
      }
    }
  }

  struct Comparison {
    const Expression& expression;
    const Term& left;
    const Term& right;
  };

  // Adds the values around the point where the two sides change places, and where they part again.
  void bisect(const Comparison& comparison, Call call, std::size_t index, const IntegerRange& range,
              std::vector<std::int64_t>& points) const try {
    call = with_computed_arguments(model_, configuration_, std::move(call));
    const auto order_at = [&](std::int64_t point) {
      call.arguments[index] = point;
      const ModelScope scope(model_, configuration_, call.entity, call.arguments);
      return comparison.expression.evaluate(comparison.left, scope).number() <=>
             comparison.expression.evaluate(comparison.right, scope).number();
    };
    const auto last = order_at(range.high);
    std::int64_t from = range.low;
    for (int changes = 0; changes < 2 && order_at(from) != last; ++changes) {
      const auto first = order_at(from);
      std::int64_t same = from;
      for (from = range.high; same + 1 < from;) {
        const std::int64_t middle = std::midpoint(same, from);
        (order_at(middle) == first ? same : from) = middle;
      }
      points.insert(points.end(), {same, from});
    }
    // Remainders go round and round, and small values show every side of them.
    const bool cyclic = comparison.left.kind == Term::Kind::remainder;
    for (std::int64_t point = plainest_in(range), count = 0; cyclic && point < range.high && count < 128;
         ++count) {
      if (order_at(point++) != 0) continue;
      points.insert(points.end(), {point - 1, point});
      break;
    }
  } catch (const InputError&) {
    return;  // at the ends of the range the sides overflow; the ends themselves are tried anyway
  }

  const Model& model_;
  const Configuration& configuration_;
  const std::vector<Argument>& arguments_;
  Call plainest_;
  std::vector<Value::List> values_;
};

}  // namespace

std::vector<Call> boundary_calls(const Model& model, const Configuration& configuration, EntityId entity,
                                 EventId event, std::size_t most) {
  if (model.events[event].arguments.empty()) return {Call{event, entity, {}}};
  const std::vector<Value::List> values = BoundaryFinder(model, configuration, entity, event).values();
  std::size_t combinations = 1;
  for (const Value::List& list : values) combinations = std::min(most + 1, combinations * list.size());

  std::vector<Call> calls;
  for (std::size_t number = 0; number < std::min(most, combinations); ++number) {
    Call& call = calls.emplace_back(Call{event, entity, {}});
    std::size_t digits = number;
    for (const Value::List& list : values) {
      // Too many to list: scatter, which meets every value, and most pairs of values.
      if (combinations > most && number > 0) digits = mixed(number, call.arguments.size());
      call.arguments.push_back(list[digits % list.size()]);
      digits /= list.size();
    }
  }
  return calls;
}

}  // namespace misstep
