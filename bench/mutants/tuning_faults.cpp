#include <array>
#include <tuple>
#include <utility>

#include "placing.hpp"

namespace misstep::mutants {
namespace {

// Always there, though where the state is hidden they may show only later.
std::vector<FaultKindMaker> kinds_of_wrong_cell() {
  return {
      kind("sneak-path",
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.blank(), 200, pick.state()}); }),
      kind("missing-arrow",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return in_cell(where, 409, where.state);
           }),
      kind("wrong-target",
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.arrow(), 200, pick.state()}); }),
      kind("dirty-refusal",
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.blank(), 409, pick.state()}); }),
      kind("events-mixed-up",
           [](Picker& pick) -> Fault {
             return [where = pick.cell(), other = pick.event(), table = pick.table()](Cell cell,
                                                                                      Behaviour& does) {
               if (cell == where) answer_as(table, {cell.state, other}, cell.state, does);
             };
           }),
      kind("row-copied",
           [](Picker& pick) -> Fault {
             return [state = pick.state(), other = pick.state(), table = pick.table()](Cell cell,
                                                                                       Behaviour& does) {
               if (cell.state == state) answer_as(table, {other, cell.event}, state, does);
             };
           }),
  };
}

// They depend on the last few steps.
std::vector<FaultKindMaker> kinds_just_before() {
  return {
      kind("streak",
           [](Picker& pick) {
             const Cell where = pick.cell();
             return in_a_row(std::vector(pick.count(3, pick.between(0, 3) == 0 ? 8 : 5), where), true);
           }),
      kind("chain-of-2", [](Picker& pick) { return in_a_row(pick.chain(2), false); }),
      kind("chain-of-3", [](Picker& pick) { return in_a_row(pick.chain(3), false); }),
      kind("chain-of-4", [](Picker& pick) { return in_a_row(pick.chain(4), false); }),
      kind("right-after-refusal",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return in_a_row({{where.state, pick.event()}, where}, true);
           }),
      kind("cause-wears-off",
           [](Picker& pick) -> Fault {
             return [cause = pick.cell(), where = pick.arrow(), steps = pick.count(2, 5)](Cell cell,
                                                                                          Behaviour& does) {
               if (does.memory > 0 && cell == where) does.status = crash;
               does.memory = cell == cause ? steps : does.memory - std::min(does.memory, 1U);
             };
           }),
      kind("stale-state",
           [](Picker& pick) -> Fault {
             return [event = pick.event(), table = pick.table()](Cell cell, Behaviour& does) {
               if (cell.event == event && does.memory > 0)
                 answer_as(table, {static_cast<int>(does.memory) - 1, event}, cell.state, does);
               does.memory = does.state != cell.state ? cell.state + 1 : 0;
             };
           }),
      kind("replay-accepted",
           [](Picker& pick) -> Fault {
             return [where = pick.arrow()](Cell cell, Behaviour& does) {
               if (std::exchange(does.memory, cell == where ? 1 : 0) == 1 && cell.event == where.event)
                 does.status = 200;
             };
           }),
      kind("refusal-rolls-back",
           [](Picker& pick) -> Fault {
             return [where = pick.blank()](Cell cell, Behaviour& does) {
               if (cell == where)
                 does.state = static_cast<int>(does.memory);
               else if (does.status == 200)
                 does.memory = cell.state;
             };
           }),
      kind("refusal-is-queued",
           [](Picker& pick) -> Fault {
             return [where = pick.blank(), table = pick.table()](Cell cell, Behaviour& does) {
               if (cell == where) does.memory = 1;
               const int then = table.at({does.state, where.event});
               if (does.status == 200 && std::exchange(does.memory, 0) == 1 && then != StateTable::refused)
                 does.state = then;
             };
           }),
      kind("events-in-a-row",
           [](Picker& pick) -> Fault {
             return
                 [events = std::array{pick.event(), pick.event(), pick.event()}](Cell cell, Behaviour& does) {
                   const auto sent = static_cast<std::uint32_t>(cell.event + 1);
                   if (does.status == 200 && cell.event == events[2] &&
                       std::cmp_equal(does.memory, (events[0] + 1) * 16 + events[1] + 1))
                     does.status = crash;
                   does.memory = does.memory % 16 * 16 + sent;
                 };
           }),
      kind("to-and-fro",
           [](Picker& pick) -> Fault {
             const Cell one = pick.cell();
             const Cell other{pick.table().after(one), pick.event()};
             std::vector<Cell> cells;
             for (int laps = pick.between(2, 3); laps > 0; --laps) cells.insert(cells.end(), {one, other});
             return in_a_row(cells, true);
           }),
  };
}

// They depend on what the entity has been through, at any time.
std::vector<FaultKindMaker> kinds_long_before() {
  return {
      kind("earlier-cause",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 1, is(pick.arrow())});
           }),
      kind("refusal-spoiled",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.arrow()), 1, is(pick.blank())});
           }),
      kind("entity-spoiled", [](Picker& pick) { return after_counting(is(pick.blank()), 1, accepted); }),
      kind("two-causes",
           [](Picker& pick) -> Fault {
             return
                 [one = pick.cell(), other = pick.arrow(), where = pick.arrow()](Cell cell, Behaviour& does) {
                   if (does.memory == 3 && cell == where) does.status = crash;
                   does.memory |= (cell == one ? 1U : 0U) | (cell == other ? 2U : 0U);
                 };
           }),
      kind("cause-unless-cleared",
           [](Picker& pick) -> Fault {
             return [cause = pick.cell(), cure = pick.arrow(), where = pick.arrow()](Cell cell,
                                                                                     Behaviour& does) {
               if (does.memory == 1 && cell == where) does.status = crash;
               does.memory = cell == cause ? 1 : cell == cure ? 0 : does.memory;
             };
           }),
      kind("once-visited",
           [](Picker& pick) -> Fault {
             return [state = pick.state(), where = pick.arrow()](Cell cell, Behaviour& does) {
               if (does.memory == 1 && cell == where) does = {409, cell.state, 1};
               if (does.state == state && cell.state != state) does.memory = 1;
             };
           }),
      kind("never-prepared",
           [](Picker& pick) -> Fault {
             return [needed = pick.arrow(), where = pick.arrow()](Cell cell, Behaviour& does) {
               if (cell == needed) does.memory = 1;
               if (does.memory == 0 && cell == where) does.status = crash;
             };
           }),
      kind("flag-toggled",
           [](Picker& pick) -> Fault {
             return [event = pick.event(), where = pick.arrow()](Cell cell, Behaviour& does) {
               if (does.memory == 1 && cell == where) does.status = crash;
               if (cell.event == event && does.status == 200) does.memory ^= 1U;
             };
           }),
      kind("first-step-decides",
           [](Picker& pick) -> Fault {
             return [first = pick.event(), where = pick.arrow()](Cell cell, Behaviour& does) {
               if (does.memory == 1 && cell == where) does.status = crash;
               if (does.memory == 0) does.memory = cell.event == first ? 1 : 2;
             };
           }),
  };
}

// They need something to happen often enough.
std::vector<FaultKindMaker> kinds_counted() {
  return {
      kind("nth-use",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return after_counting(is(where), pick.count(1, pick.between(0, 3) == 0 ? 9 : 4), is(where));
           }),
      kind("cause-twice",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 2, is(pick.arrow())});
           }),
      kind("too-many-refusals",
           [](Picker& pick) {
             return std::apply(after_counting,
                               std::tuple{std::not_fn(accepted), pick.count(5, 20), is(pick.arrow())});
           }),
      kind("log-overflows",
           [](Picker& pick) { return after_counting(accepted, pick.count(8, 40), accepted); }),
      kind("event-quota",
           [](Picker& pick) {
             const auto of_event = [event = pick.event()](Cell cell, const Behaviour& does) {
               return cell.event == event && does.status == 200;
             };
             return after_counting(of_event, pick.count(3, 8), of_event);
           }),
      kind("state-re-entered",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto enters = [where](Cell cell, const Behaviour& does) {
               return does.state == where.state && cell.state != where.state;
             };
             return after_counting(enters, pick.count(2, 4), is(where));
           }),
      kind("second-time-goes-astray",
           [](Picker& pick) -> Fault {
             return [where = pick.arrow(), astray = pick.state()](Cell cell, Behaviour& does) {
               if (cell == where && std::exchange(does.memory, 1) == 1) does.state = astray;
             };
           }),
      kind("out-of-balance",
           [](Picker& pick) -> Fault {
             return [up = pick.event(), down = pick.event(), most = pick.count(2, 5)](Cell cell,
                                                                                      Behaviour& does) {
               if (does.status != 200) return;
               if (cell.event == down && does.memory > 0) --does.memory;
               if (cell.event == up && ++does.memory > most) does.status = crash;
             };
           }),
      kind("locked-by-refusals",
           [](Picker& pick) -> Fault {
             return [most = pick.count(3, 10)](Cell cell, Behaviour& does) {
               if (does.memory == most)
                 does = {409, cell.state, most};
               else
                 does.memory = does.status == 200 ? 0 : does.memory + 1;
             };
           }),
      kind("stayed-too-long",
           [](Picker& pick) -> Fault {
             return [state = pick.state(), most = pick.count(3, 8)](Cell cell, Behaviour& does) {
               if (does.memory == most && does.state != state) does.status = crash;
               does.memory = cell.state == state && does.state == state ? std::min(most, does.memory + 1) : 0;
             };
           }),
      kind("forgotten",
           [](Picker& pick) -> Fault {
             return [most = pick.count(10, 60)](Cell /*cell*/, Behaviour& does) {
               if (++does.memory == most) does = {does.status, 0, 0};
             };
           }),
  };
}

}  // namespace

std::vector<FaultKindMaker> tuning_kinds() {
  std::vector<FaultKindMaker> all;
  for (const auto& kinds : {kinds_of_wrong_cell(), kinds_just_before(), kinds_long_before(), kinds_counted(),
                            mistake_kinds(), history_kinds()})
    all.insert(all.end(), kinds.begin(), kinds.end());
  return all;
}

}  // namespace misstep::mutants
