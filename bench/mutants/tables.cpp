#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "mutant.hpp"

namespace misstep::mutants {
namespace {

struct Shape {
  int states;
  int events;
  int reach;       // each state hangs off one of this many before it; few make a deep table
  double forward;  // further arrows for each state
  double backward;
  double loops;
};

const std::map<std::string, Shape> shape_sizes{
    {"flow", {7, 5, 2, 0.4, 0, 0}},         {"lock", {5, 4, 2, 0.2, 0.9, 0.4}},
    {"workflow", {8, 6, 2, 0.4, 0.5, 0.1}}, {"protocol", {14, 6, 4, 0.2, 1.0, 0.2}},
    {"deep", {30, 8, 3, 0.2, 0.9, 0.1}},    {"wide", {100, 12, 16, 0.3, 1.0, 0.1}},
};

}  // namespace

std::size_t shortest_failure(const Mutant& mutant, std::optional<Cell> where) {
  struct Place {
    Behaviour real;
    int model;
    std::size_t depth;
  };
  std::vector<Place> queue{{{}, 0, 0}};
  std::set<std::tuple<int, std::uint32_t, int>> seen;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Place from = queue[next];
    for (int event = 0; event < mutant.table.events(); ++event) {
      const Behaviour real = mutant.step(from.real, event);
      const int model = mutant.table.after({from.model, event});
      if (const Cell cell{from.model, event}; mutant.is_wrong(cell, real)) {
        if (where.value_or(cell) == cell) return from.depth + 1;
        continue;
      }
      if (seen.emplace(real.state, real.memory, model).second) queue.push_back({real, model, from.depth + 1});
    }
  }
  return 0;
}

const std::vector<std::string>& shapes() {
  static const std::vector<std::string> names{"flow", "lock", "workflow", "protocol", "deep", "wide"};
  return names;
}

StateTable make_table(const std::string& name, Random& random) {
  const Shape& shape = shape_sizes.at(name);
  StateTable table{name, std::vector(shape.states, std::vector(shape.events, StateTable::refused))};
  const auto below = [&](int bound) {
    return static_cast<int>(random() % static_cast<std::uint64_t>(bound));
  };
  const auto link = [&](int from, int to) {
    int& cell = table.next[from][below(shape.events)];
    const bool is_free = cell == StateTable::refused;
    if (is_free) cell = to;
    return is_free;
  };
  for (int state = 1; state < shape.states;)
    state += link(state - 1 - below(std::min(state, shape.reach)), state) ? 1 : 0;
  for (int added = 0; added < shape.forward * shape.states; ++added) {
    const int from = below(shape.states - 1);
    link(from, from + 1 + below(std::min(3, shape.states - 1 - from)));
  }
  for (int added = 0; added < shape.backward * shape.states; ++added) {
    const int from = 1 + below(shape.states - 1);
    link(from, below(from));
  }
  for (int added = 0; added < shape.loops * shape.states; ++added) {
    const int state = below(shape.states);
    link(state, state);
  }
  return table;
}

Behaviour Mutant::step(const Behaviour& before, int event) const {
  const Cell cell{before.state, event};
  const bool refused = table.at(cell) == StateTable::refused;
  Behaviour behaviour{refused ? 409 : 200, refused ? before.state : table.at(cell), before.memory};
  fault(cell, behaviour);
  return behaviour;
}

bool Mutant::is_wrong(Cell cell, const Behaviour& reply) const {
  return reply.status != (table.at(cell) == StateTable::refused ? 409 : 200) ||
         (!table.blind && reply.state != table.after(cell));
}

Mutant make_mutant(const std::string& shape, const FaultKindMaker& kind, bool blind, std::uint64_t seed) {
  std::seed_seq seeds(kind.name.begin(), kind.name.end());
  Random random(Random(seeds)() + seed * 1000 + shape.size() * 2 + (blind ? 1 : 0));
  // Some kinds cannot show in some shapes, such as a count in a table without cycles.
  for (int tries = 0; tries < 300; ++tries) {
    Mutant mutant{kind.name, make_table(shape, random), {}};
    mutant.table.blind = blind;
    mutant.fault = kind.make(mutant.table, random);
    mutant.shortest = shortest_failure(mutant);
    if (mutant.shortest > 0) return mutant;
  }
  return {};
}

std::string model_yaml(const StateTable& table) {
  std::vector<std::string> events;
  std::vector<std::string> rows;
  events.reserve(table.events());
  for (int event = 0; event < table.events(); ++event) events.push_back(fmt::format("e{}: {{}}", event));
  for (int state = 0; state < table.states(); ++state) {
    std::vector<std::string> cells;
    for (int event = 0; event < table.events(); ++event) {
      if (table.at({state, event}) != StateTable::refused)
        cells.push_back(fmt::format("e{}: s{}", event, table.at({state, event})));
    }
    rows.push_back(fmt::format("s{}: {{{}}}", state, joined(cells, ", ")));
  }
  return fmt::format("{{events: {{{}}}, states: {{{}}}}}", joined(events, ", "), joined(rows, ", "));
}

}  // namespace misstep::mutants
