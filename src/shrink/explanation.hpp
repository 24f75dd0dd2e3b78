#pragma once

#include <optional>
#include <vector>

#include "misstep/model/failure.hpp"
#include "misstep/model/visibility.hpp"
#include "route.hpp"

namespace misstep {

// Picks out steps by what the model says of them.
struct Filter {
  enum class Kind { item, event, entering, in_state, any };

  Kind kind = Kind::any;
  std::uint32_t id = 0;
  std::optional<Effect> effect;

  bool matches(const StateSpace& space, NodeId from, const Edge& edge) const;
  auto operator<=>(const Filter&) const = default;
};

// A guess at what brings a failure about: a small machine that watches the steps, and says at which one it
// strikes.
struct Explanation {
  enum class Kind {
    count,         // after `times` steps like `counted`; with 0, the cell alone
    streak,        // right after `times` such steps in a row
    in_order,      // after all of `items`, in that order
    all_of,        // after all of `items`, in any order
    chain,         // where `items` were the last transitions
    run,           // where `items` were the last steps
    lacking,       // unless a step like `counted` came before
    wrong_target,  // items[0] leads to `state`, and that shows later
  };

  Kind kind = Kind::count;
  double weight = 1;  // how likely it is, beside the others
  Filter target;      // the step that then fails
  Filter counted;
  std::uint32_t times = 0;
  std::vector<ItemId> items;
  StateId state{};

  bool is_cell_alone() const { return kind == Kind::count && times == 0; }
};

// Runs explanations over routes and through the model.
class Reasoner {
 public:
  Reasoner(Navigator& navigator, const Visibility& visibility)
      : navigator_(navigator), visibility_(visibility) {}

  // The index of the step that would fail first, if the explanation were right.
  std::optional<std::size_t> strikes_at(const Explanation& explanation, const Route& route);
  // The shortest sequence that would fail, where one is shorter than `bound`.
  std::optional<Steps> shortest(const Explanation& explanation, NodeId start, std::size_t bound);

 private:
  using Memory = std::uint32_t;

  static Memory first_memory(const Explanation& explanation, NodeId start);
  // Nothing where it strikes.
  std::optional<Memory> after(const Explanation& explanation, Memory memory, NodeId from, const Edge& edge);

  Navigator& navigator_;
  const Visibility& visibility_;
};

// The usual suspects for a failure at the end of `route`; they need not fit it.
std::vector<Explanation> explanations_of(Navigator& navigator, const Visibility& visibility,
                                         const Route& route, FaultKind kind);

}  // namespace misstep
