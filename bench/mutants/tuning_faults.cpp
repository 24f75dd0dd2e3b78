#include <tuple>
#include <utility>

#include "placing.hpp"

namespace misstep::mutants {

std::vector<FaultKindMaker> tuning_kinds() {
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
      kind("earlier-cause",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 1, is(pick.arrow())});
           }),
      kind("nth-use",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return after_counting(is(where), pick.count(1, pick.between(0, 3) == 0 ? 9 : 4), is(where));
           }),
      kind("streak",
           [](Picker& pick) {
             const Cell where = pick.cell();
             return in_a_row(std::vector(pick.count(3, pick.between(0, 3) == 0 ? 8 : 5), where), true);
           }),
      kind("chain-of-3", [](Picker& pick) { return in_a_row(pick.chain(3), false); }),
      kind("chain-of-2", [](Picker& pick) { return in_a_row(pick.chain(2), false); }),
      kind("chain-of-4", [](Picker& pick) { return in_a_row(pick.chain(4), false); }),
      kind("right-after-refusal",
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return in_a_row({{where.state, pick.event()}, where}, true);
           }),
      kind("refusal-spoiled",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.arrow()), 1, is(pick.blank())});
           }),
      kind("cause-twice",
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 2, is(pick.arrow())});
           }),
      kind("entity-spoiled", [](Picker& pick) { return after_counting(is(pick.blank()), 1, accepted); }),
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
      kind("cause-wears-off",
           [](Picker& pick) -> Fault {
             return [cause = pick.cell(), where = pick.arrow(), steps = pick.count(2, 5)](Cell cell,
                                                                                          Behaviour& does) {
               if (does.memory > 0 && cell == where) does.status = crash;
               does.memory = cell == cause ? steps : does.memory - std::min(does.memory, 1U);
             };
           }),
      kind("second-time-goes-astray",
           [](Picker& pick) -> Fault {
             return [where = pick.arrow(), astray = pick.state()](Cell cell, Behaviour& does) {
               if (cell == where && std::exchange(does.memory, 1) == 1) does.state = astray;
             };
           }),
  };
}

}  // namespace misstep::mutants
