#pragma once

#include "mutant.hpp"

// What the kinds of fault are built from.
namespace misstep::mutants {

inline constexpr int crash = 500;

// Picks places for a fault.
class Picker {
 public:
  Picker(const StateTable& table, Random& random) : table_(table), random_(random) {}

  const StateTable& table() const { return table_; }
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

// For a placement that makes no sense in its table. It never shows, so another is drawn.
inline void harmless(Cell /*cell*/, Behaviour& /*does*/) {}

inline Fault in_cell(Cell where, int status, std::optional<int> state) {
  return [=](Cell cell, Behaviour& does) {
    if (cell == where) does = {status, state.value_or(does.state), does.memory};
  };
}

// Counts the steps that `counts` picks, and crashes at a step that `strikes` picks once there have been
// `times`.
inline Fault after_counting(const std::function<bool(Cell, const Behaviour&)>& counts, std::uint32_t times,
                            const std::function<bool(Cell, const Behaviour&)>& strikes) {
  return [=](Cell cell, Behaviour& does) {
    if (does.memory >= times && strikes(cell, does)) does.status = crash;
    if (does.memory < times && counts(cell, does)) ++does.memory;
  };
}

// Answers as the table does in `other`. A refusal leaves the entity in `stays`.
inline void answer_as(const StateTable& table, Cell other, int stays, Behaviour& does) {
  does.status = table.status(other);
  does.state = table.at(other) == StateTable::refused ? stays : table.at(other);
}

inline auto is(Cell where) {
  return [where](Cell cell, const Behaviour& /*does*/) { return cell == where; };
}

inline auto at_least(std::uint32_t least) {
  return [least](std::uint32_t memory) { return memory >= least; };
}

inline bool accepted(Cell /*cell*/, const Behaviour& does) {
  return does.status == 200;
}

// `cells` one after another; `strict` lets a refusal between them break the run too.
inline Fault in_a_row(const std::vector<Cell>& cells, bool strict) {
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

inline FaultKindMaker kind(const char* name, Fault (*make)(Picker&)) {
  return {name, [make](const StateTable& table, Random& random) {
            Picker picker(table, random);
            return make(picker);
          }};
}

std::vector<FaultKindMaker> mistake_kinds();
std::vector<FaultKindMaker> history_kinds();

}  // namespace misstep::mutants
