#include "dice.hpp"

#include <rapidcheck.h>

namespace misstep {
namespace {

// Half from the whole range, and half from near its low end, where small tables keep their special cases.
rc::Gen<std::int64_t> integers_in(const IntegerRange& range) {
  if (range.low == range.high) return rc::gen::just(range.low);
  const rc::Gen<std::int64_t> anywhere = rc::gen::inRange(range.low, range.high);
  return rc::gen::oneOf(anywhere, rc::gen::scale(0.1, anywhere));
}

}  // namespace

Call Dice::with_random_arguments(const Model& model, Call call) {
  const std::vector<Argument>& arguments = model.events[call.event].arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (const auto* range = std::get_if<IntegerRange>(&arguments[i].domain)) {
      call.arguments[i] = integers_in(*range)(rc::Random(bits()), rc::kNominalSize).value();
    } else if (const auto* listed = std::get_if<Value::List>(&arguments[i].domain)) {
      call.arguments[i] = one_of(*listed);
    }
  }
  return call;
}

}  // namespace misstep
