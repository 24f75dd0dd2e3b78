#pragma once

#include <optional>
#include <span>
#include <vector>

#include "misstep/oracle/operation.hpp"
#include "order_set.hpp"

namespace misstep {

struct TimedOperation {
  const Operation* operation = nullptr;
  Window window;
  bool any_outcome = false;  // to see where a call that is not yet sent could land
};

// Searches every order in which some operations, the timers and the calls in the air may take effect.
// Alternatives, hidden state, timers, interrupts and races all come down to this one search.
class Linearizer {
 public:
  using Order = Ordering;
  using Progress = Ordering::Progress;

  Linearizer(const Model& model, const Timing& timing) : model_(model), timing_(timing) {}

  // Throws TooManyChoices where there are too many orders.
  void search(std::span<const Possibility> from, std::span<const TimedOperation> operations,
              std::span<const Flight> flights);

  // The orders that explain every operation; none is a divergence.
  std::vector<Order>& complete() { return complete_.orders(); }
  // The orders that the search went on from.
  const std::vector<Order>& partial() const { return partial_.orders(); }
  bool landed_on(Effect effect) const {
    return effect == Effect::skip ? landed_on_skip_ : landed_on_unclear_;
  }
  bool met_untrue_premise() const { return met_untrue_premise_; }

 private:
  void expand(const Order& order);
  std::optional<Window> window_for(const Order& order, Duration earliest) const;

  void apply_call(const Order& order, std::size_t index, const Window& when);
  void finish_call(const Order& order, std::size_t index, const Window& when);
  void apply_read(const Order& order, std::size_t index, const Window& when);
  void fire_timer(const Order& order, std::size_t index, const Window& when);
  void land_flight(const Order& order, std::size_t index, const Window& when);

  bool is_specified(const Successor& way);
  void check_premises(const Premises& premises, const Order& order);
  bool may_read(const Order& order, std::size_t index) const;
  bool may_echo(const Order& order, const Operation& operation) const;
  std::vector<Successor> endings_of(const Transition& begun, const Call& call,
                                    const Configuration& from) const;
  Window start_of_timers(std::size_t index, const Window& when) const;
  Window until_noticed(const Window& when) const;
  // `order` after `way`, which it consumes.
  Order moved(const Order& order, Successor& way, EntityId entity, const Window& when) const;
  void add_after_call(Order order, std::size_t index);
  void add(Order order);

  const Model& model_;
  Timing timing_;
  std::span<const TimedOperation> operations_;
  std::span<const Flight> flights_;
  OrderSet partial_;
  std::vector<Order> fresh_;  // found while an order of partial_ is being expanded
  OrderSet complete_;
  bool landed_on_skip_ = false;
  bool landed_on_unclear_ = false;
  bool met_untrue_premise_ = false;
};

}  // namespace misstep
