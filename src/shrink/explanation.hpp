#pragma once

#include <algorithm>
#include <optional>

#include <boost/container/static_vector.hpp>

#include "misstep/model/visibility.hpp"
#include "repertoire.hpp"

namespace misstep {

// Picks out acts by what the model says of them.
struct Filter {
  Act::Trait trait = Act::Trait::none;
  Act::Marks marks = Act::either;
  std::uint32_t value = 0;

  static Filter like(const Act& act, Act::Trait trait, Act::Marks marks = Act::either) {
    return {trait, marks, act[trait]};
  }
  bool is_one_cell() const { return trait >= Act::Trait::item; }
  bool matches(const Act& act) const { return act[trait] == value && act.has(marks); }
  auto operator<=>(const Filter&) const = default;
};

// A guess at what brings a failure about: a small machine that watches the steps, and says at which one it
// strikes.
struct Explanation {
  // When a step like `target` goes wrong. A and B stand for steps like the first and the second of `causes`.
  enum class Kind : std::uint8_t {
    always,
    again,  // right after `times` steps with its own event
    echo,   // where the last step like `target` was in its own cell
    // With one cause:
    count,     // after `times` of A
    exactly,   // after `times` of A, and no more
    streak,    // right after `times` of A in a row
    periodic,  // after one A fewer than a multiple of `times`
    multiple,  // after a multiple of `times` of A
    variety,   // after `times` different values of A's trait, in steps with A's marks
    recent,    // within `times` steps of A
    due,       // just `times` steps after the last A
    stale,     // where the last A was `times` steps ago, or more
    lacking,   // unless A came before
    opening,   // where A was the first step
    // With several:
    cleared,   // after `times` of A with no B since
    balance,   // while A has come `times` more often than B
    surplus,   // the same, where each B too many also counts against later ones
    together,  // after `times` of A and B together
    unless,    // after A, unless B came too
    outran,    // after both, where the first A came before any B
    all_of,    // after all of `causes`
    in_order,  // after all of `causes`, in that order
    run,       // where `causes` were the last steps
  };
  using Causes = boost::container::static_vector<Filter, 6>;
  static constexpr std::size_t most_spared = 5;

  Kind kind = Kind::always;
  Filter target;
  Causes causes;
  std::uint32_t times = 0;
  Act::Marks heeded = Act::either;  // other steps pass it by, as a refusal does a log of changes
  // Where set, the step does not fail itself. It leads to this state, and that shows when a reply differs.
  std::optional<StateId> astray;
  // Cells like `target` in which it has been seen not to show, as where the wrong answer is also the right
  // one.
  boost::container::static_vector<ItemId, most_spared> spared;

  bool aims_at(const Act& act) const {
    return target.matches(act) && std::ranges::find(spared, act.edge->item) == spared.end();
  }
  std::uint64_t hash() const;
};

// Runs explanations over walks and through the model.
class Reasoner {
 public:
  struct Shortest {
    Walk walk;             // empty where there is none
    bool is_sure = false;  // the search was not given up
  };

  Reasoner(Repertoire& repertoire, const Visibility& visibility)
      : repertoire_(repertoire), visibility_(visibility) {}

  // How many steps a run would take to fail, if the explanation were right; 0 where it would pass.
  std::size_t steps_to_fail(const Explanation& explanation, const Walk& walk);
  // Of an explanation that needs at least `times` of something: the most with which it is set off by the
  // walk's last step.
  static std::uint32_t most_times(Explanation explanation, const Walk& walk);
  // The shortest walk that would fail, where one is shorter than `bound`. `effort` is in acts looked at.
  Shortest shortest(const Explanation& explanation, NodeId start, std::size_t bound, std::size_t effort);

 private:
  using Memory = std::uint32_t;

  // Both give nothing where it strikes.
  std::optional<Memory> after(Explanation::Kind kind, const Explanation& explanation, Memory memory,
                              const Act& act);
  std::optional<Memory> after_astray(const Explanation& explanation, Memory memory, const Act& act);

  Repertoire& repertoire_;
  const Visibility& visibility_;
};

}  // namespace misstep
