#include <algorithm>
#include <bit>

#include "placing.hpp"

// Tuning kinds in which one cell is wrong, for entities whose history has something that a handler overlooks.
namespace misstep::mutants {
namespace {

using Memory = std::uint32_t;

struct Move {
  Cell cell;
  bool accepted;
  int to;

  bool moves() const { return to != cell.state; }
};

// A cell, mostly a valid one, gives the opposite verdict while `is_armed` holds of what has been remembered.
Fault wrong_when(Cell where, const std::function<Memory(Memory, Move)>& remember,
                 const std::function<bool(Memory)>& is_armed) {
  return [=](Cell cell, Behaviour& does) {
    const Move move{cell, does.status == 200, does.state};
    if (cell == where && is_armed(does.memory)) does = {move.accepted ? 409 : 200, cell.state, does.memory};
    does.memory = remember(does.memory, move);
  };
}

Cell some_cell(Picker& pick) {
  return pick.between(0, 3) == 0 ? pick.blank() : pick.arrow();
}

// Whether `is_cause` has held of a step, this many times.
Fault wrong_after(Cell where, Memory times, const std::function<bool(Move)>& is_cause) {
  return wrong_when(
      where, [=](Memory count, Move move) { return std::min(times, count + (is_cause(move) ? 1 : 0)); },
      at_least(times));
}

// They remember whether some sort of step has ever come.
std::vector<FaultKindMaker> kinds_with_a_flag() {
  return {
      kind("once-sent-back",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             return wrong_after(where, pick.count(1, 2), [](Move move) { return move.to < move.cell.state; });
           }),
      kind("left-another-way",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return wrong_after(where, 1, [=](Move move) {
               return move.moves() && move.cell.state == where.state && move.cell != where;
             });
           }),
      kind("asked-too-early",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return wrong_after(where, pick.count(1, 3),
                                [=](Move move) { return !move.accepted && move.cell.event == where.event; });
           }),
      kind("either-of-two-events",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             return wrong_after(where, 2, [one = pick.event(), other = pick.event()](Move move) {
               return move.accepted && (move.cell.event == one || move.cell.event == other);
             });
           }),
      kind("back-at-the-start",
           [](Picker& pick) {
             return wrong_after(some_cell(pick), 1, [](Move move) { return move.moves() && move.to == 0; });
           }),
      kind("done-but-never-undone",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const auto remember = [does = pick.event(), undoes = pick.event()](Memory seen, Move move) {
               if (!move.accepted) return seen;
               return seen | (move.cell.event == does ? 1U : 0U) | (move.cell.event == undoes ? 2U : 0U);
             };
             return wrong_when(where, remember, [](Memory seen) { return seen == 1; });
           }),
      kind("lock-held-since-refusal",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto remember = [leak = pick.blank(), frees = pick.state()](Memory held, Move move) {
               return move.cell == leak ? 1U : move.moves() && move.to == frees ? 0U : held;
             };
             return wrong_when(where, remember, at_least(1));
           }),
  };
}

// They remember a visit, or the last few transitions.
std::vector<FaultKindMaker> kinds_with_a_window() {
  return {
      kind("entered-another-way",
           [](Picker& pick) {
             constexpr Memory differs = 1U << 16U;
             const Cell where = some_cell(pick);
             const auto remember = [=](Memory first, Move move) {
               if (!move.moves() || move.to != where.state) return first;
               const auto from = static_cast<Memory>(move.cell.state + 1);
               first %= differs;
               return first == 0 ? from : first + (first != from ? differs : 0);
             };
             return wrong_when(where, remember, at_least(differs));
           }),
      kind("several-errors-in-a-visit",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto remember = [](Memory events, Move move) {
               return move.moves() ? 0 : events | (move.accepted ? 0 : 1U << move.cell.event);
             };
             return wrong_when(where, remember, [most = pick.between(2, 3)](Memory events) {
               return std::popcount(events) >= most;
             });
           }),
      kind("event-in-the-last-transitions",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const auto remember = [event = pick.event(), window = pick.count(2, 4)](Memory left, Move move) {
               return !move.accepted ? left : move.cell.event == event ? window : left - std::min(left, 1U);
             };
             return wrong_when(where, remember, at_least(1));
           }),
      kind("refused-before-arriving",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto remember = [](Memory refused, Move move) {
               return move.moves() ? refused << 1U & 3U : refused | (move.accepted ? 0U : 1U);
             };
             return wrong_when(where, remember, at_least(2));
           }),
      kind("came-straight-back",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const auto remember = [=](Memory left, Move move) {
               return !move.moves() ? left : move.cell.state == where.state ? 1U : left == 1 ? 2U : 0U;
             };
             return wrong_when(where, remember, at_least(2));
           }),
      kind("last-error-kept",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto remember = [event = pick.event()](Memory was_it, Move move) {
               return move.accepted ? was_it : move.cell.event == event ? 1U : 0U;
             };
             return wrong_when(where, remember, at_least(1));
           }),
  };
}

// They count.
std::vector<FaultKindMaker> kinds_with_a_tally() {
  return {
      kind("many-kinds-of-event",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const auto remember = [](Memory events, Move move) {
               return events | (move.accepted ? 1U << move.cell.event : 0);
             };
             return wrong_when(where, remember, [most = pick.table().events() * 2 / 3 + 1](Memory events) {
               return std::popcount(events) >= most;
             });
           }),
      kind("version-wraps",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const Memory period = pick.count(3, 8);
             const auto remember = [=](Memory version, Move move) {
               return move.accepted ? version % period + 1 : version;
             };
             return wrong_when(where, remember, at_least(period));
           }),
      kind("more-errors-than-successes",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const Memory most = pick.count(2, 5);
             const auto remember = [=](Memory level, Move move) {
               return move.accepted ? level - std::min(level, 1U) : std::min(level + 1, 2 * most);
             };
             return wrong_when(where, remember, at_least(most));
           }),
      kind("changed-too-often-meanwhile",
           [](Picker& pick) {
             const Cell where = some_cell(pick);
             const Memory most = pick.count(3, 7);
             const auto remember = [=, state = pick.state()](Memory since, Move move) {
               return move.to == state ? 1 : since > 0 && move.accepted ? std::min(most, since + 1) : since;
             };
             return wrong_when(where, remember, at_least(most));
           }),
  };
}

}  // namespace

std::vector<FaultKindMaker> history_kinds() {
  std::vector<FaultKindMaker> all;
  for (const auto& kinds : {kinds_with_a_flag(), kinds_with_a_window(), kinds_with_a_tally()})
    all.insert(all.end(), kinds.begin(), kinds.end());
  return all;
}

}  // namespace misstep::mutants
