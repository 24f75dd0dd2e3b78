#pragma once

#include "misstep/oracle/possibility.hpp"

namespace misstep {

inline constexpr Window never_due{Duration::max(), Duration::max()};

// Brings an entity's deadlines in line with its state, which it entered, or stayed in, during `when`.
void update_deadlines(const Model& model, const Timing& timing, Possibility& possibility, EntityId entity,
                      std::span<const TimerId> restarts, const Window& when);

// Whether two possibilities differ in their times alone.
bool same_but_for_time(const Possibility& left, const Possibility& right);
// Of two in the same states: whether the first allows every time that the second does; and making it so.
bool covers_times(const Possibility& wide, const Possibility& narrow);
void widen_to_cover(Possibility& wide, const Possibility& other);

}  // namespace misstep
