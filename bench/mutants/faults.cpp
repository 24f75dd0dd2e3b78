#include <tuple>
#include <utility>

#include "mutant.hpp"

namespace misstep::mutants {
namespace {

constexpr int crash = 500;

// Picks places for a fault.
class Picker {
 public:
  Picker(const StateTable& table, Random& random) : table_(table), random_(random) {}

  int between(int low, int high) {
    return low + static_cast<int>(random_() % static_cast<std::uint64_t>(high - low + 1));
  }
  std::uint32_t count(int low, int high) { return static_cast<std::uint32_t>(between(low, high)); }
  int state() { return between(0, table_.states() - 1); }
  int event() { return between(0, table_.events() - 1); }
  Cell cell() { return {state(), event()}; }
  Cell arrow() { return cell_where(true); }
  Cell blank() { return cell_where(false); }

  // Arrows that follow one another, as far as the table allows.
  std::vector<Cell> chain(std::size_t length) {
    std::vector<Cell> cells{arrow()};
    for (int tries = 0; cells.size() < length; ++tries) {
      const Cell next{table_.at(cells.back()), event()};
      if (table_.at(next) != StateTable::refused) cells.push_back(next);
      if (tries % 64 == 63) cells = {arrow()};
      if (tries > 100'000)
        cells.resize(length, blank());  // there is no such chain, so this fault never shows
    }
    return cells;
  }

 private:
  Cell cell_where(bool valid) {
    while (true) {
      if (const Cell picked = cell(); (table_.at(picked) != StateTable::refused) == valid) return picked;
    }
  }

  const StateTable& table_;
  Random& random_;
};

Fault in_cell(Cell where, int status, std::optional<int> state) {
  return [=](Cell cell, Behaviour& does) {
    if (cell == where) does = {status, state.value_or(does.state), does.memory};
  };
}

// Counts the steps that `counts` picks, and crashes at a step that `strikes` picks once there have been
// `times`.
Fault after_counting(const std::function<bool(Cell, const Behaviour&)>& counts, std::uint32_t times,
                     const std::function<bool(Cell, const Behaviour&)>& strikes) {
  return [=](Cell cell, Behaviour& does) {
    if (does.memory >= times && strikes(cell, does)) does.status = crash;
    if (does.memory < times && counts(cell, does)) ++does.memory;
  };
}

auto is(Cell where) {
  return [where](Cell cell, const Behaviour& /*does*/) { return cell == where; };
}

bool accepted(Cell /*cell*/, const Behaviour& does) {
  return does.status == 200;
}

// `cells` one after another; `strict` lets a refusal between them break the run too.
Fault in_a_row(const std::vector<Cell>& cells, bool strict) {
  return [=](Cell cell, Behaviour& does) {
    if (cell == cells[does.memory] && does.memory + 1 == cells.size()) {
      does.status = crash;
    } else if (cell == cells[does.memory]) {
      ++does.memory;
    } else if (strict || does.status == 200) {
      does.memory = cell == cells.front() ? 1 : 0;
    }
  };
}

FaultKindMaker kind(const char* name, bool held_out, Fault (*make)(Picker&)) {
  return {name, held_out, [make](const StateTable& table, Random& random) {
            Picker picker(table, random);
            return make(picker);
          }};
}

std::vector<FaultKindMaker> tuning_kinds() {
  return {
      kind("sneak-path", false,
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.blank(), 200, pick.state()}); }),
      kind("missing-arrow", false,
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return in_cell(where, 409, where.state);
           }),
      kind("wrong-target", false,
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.arrow(), 200, pick.state()}); }),
      kind("dirty-refusal", false,
           [](Picker& pick) { return std::apply(in_cell, std::tuple{pick.blank(), 409, pick.state()}); }),
      kind("earlier-cause", false,
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 1, is(pick.arrow())});
           }),
      kind("nth-use", false,
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return after_counting(is(where), pick.count(1, pick.between(0, 3) == 0 ? 9 : 4), is(where));
           }),
      kind("streak", false,
           [](Picker& pick) {
             const Cell where = pick.cell();
             return in_a_row(std::vector(pick.count(3, pick.between(0, 3) == 0 ? 8 : 5), where), true);
           }),
      kind("chain-of-3", false, [](Picker& pick) { return in_a_row(pick.chain(3), false); }),
  };
}

std::vector<FaultKindMaker> held_out_kinds() {
  return {
      kind("chain-of-2", true, [](Picker& pick) { return in_a_row(pick.chain(2), false); }),
      kind("chain-of-4", true, [](Picker& pick) { return in_a_row(pick.chain(4), false); }),
      kind("right-after-refusal", true,
           [](Picker& pick) {
             const Cell where = pick.arrow();
             return in_a_row({{where.state, pick.event()}, where}, true);
           }),
      kind("refusal-spoiled", true,
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.arrow()), 1, is(pick.blank())});
           }),
      kind("cause-twice", true,
           [](Picker& pick) {
             return std::apply(after_counting, std::tuple{is(pick.cell()), 2, is(pick.arrow())});
           }),
      kind("entity-spoiled", true,
           [](Picker& pick) { return after_counting(is(pick.blank()), 1, accepted); }),
      kind("too-many-refusals", true,
           [](Picker& pick) {
             return std::apply(after_counting,
                               std::tuple{std::not_fn(accepted), pick.count(5, 20), is(pick.arrow())});
           }),
      kind("log-overflows", true,
           [](Picker& pick) { return after_counting(accepted, pick.count(8, 40), accepted); }),
      kind("event-quota", true,
           [](Picker& pick) {
             const auto of_event = [event = pick.event()](Cell cell, const Behaviour& does) {
               return cell.event == event && does.status == 200;
             };
             return after_counting(of_event, pick.count(3, 8), of_event);
           }),
      kind("state-re-entered", true,
           [](Picker& pick) {
             const Cell where = pick.arrow();
             const auto enters = [where](Cell cell, const Behaviour& does) {
               return does.state == where.state && cell.state != where.state;
             };
             return after_counting(enters, pick.count(2, 4), is(where));
           }),
      kind("two-causes", true,
           [](Picker& pick) -> Fault {
             return
                 [one = pick.cell(), other = pick.arrow(), where = pick.arrow()](Cell cell, Behaviour& does) {
                   if (does.memory == 3 && cell == where) does.status = crash;
                   does.memory |= (cell == one ? 1U : 0U) | (cell == other ? 2U : 0U);
                 };
           }),
      kind("cause-unless-cleared", true,
           [](Picker& pick) -> Fault {
             return [cause = pick.cell(), cure = pick.arrow(), where = pick.arrow()](Cell cell,
                                                                                     Behaviour& does) {
               if (does.memory == 1 && cell == where) does.status = crash;
               does.memory = cell == cause ? 1 : cell == cure ? 0 : does.memory;
             };
           }),
      kind("cause-wears-off", true,
           [](Picker& pick) -> Fault {
             return [cause = pick.cell(), where = pick.arrow(), steps = pick.count(2, 5)](Cell cell,
                                                                                          Behaviour& does) {
               if (does.memory > 0 && cell == where) does.status = crash;
               does.memory = cell == cause ? steps : does.memory - std::min(does.memory, 1U);
             };
           }),
      kind("second-time-goes-astray", true,
           [](Picker& pick) -> Fault {
             return [where = pick.arrow(), astray = pick.state()](Cell cell, Behaviour& does) {
               if (cell == where && std::exchange(does.memory, 1) == 1) does.state = astray;
             };
           }),
  };
}

}  // namespace

const std::vector<FaultKindMaker>& fault_kinds() {
  static const std::vector<FaultKindMaker> all = [] {
    std::vector<FaultKindMaker> kinds = tuning_kinds();
    for (FaultKindMaker& held_out : held_out_kinds()) kinds.push_back(std::move(held_out));
    return kinds;
  }();
  return all;
}

}  // namespace misstep::mutants
