#include "mutant.hpp"

#include <set>
#include <tuple>

namespace misstep::mutants {

Behaviour Mutant::step(const Behaviour& before, int event) const {
  const Cell cell{before.state, event};
  Behaviour behaviour{table.status(cell), table.after(cell), before.memory};
  fault(cell, behaviour);
  return behaviour;
}

bool Mutant::is_wrong(Cell cell, const Behaviour& reply) const {
  return reply.status != table.status(cell) || (!table.blind && reply.state != table.after(cell));
}

std::vector<FaultKindMaker> kinds_in(const std::string& set) {
  if (set == "tuning") return tuning_kinds();
  if (set == "broad") return broad_kinds();
  if (set == "narrow") return narrow_kinds();
  if (set == "fresh") return fresh_kinds();
  return set == "blind" ? blind_kinds() : std::vector<FaultKindMaker>();
}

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

}  // namespace misstep::mutants
