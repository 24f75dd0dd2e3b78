#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include <fmt/core.h>

#include "placing.hpp"

namespace misstep::mutants {
namespace {

constexpr const char* usage =
    R"(usage: mutants_bench WHAT SET FIRST_SEED SEEDS, where SET is tuning, broad, narrow, fresh or blind
  report     requests to find and to report, by kind of fault and shape of table
  survey     requests to find, with far less noise
  survey-8   the same with 8 jobs
  informed   the same, beside a search that is told the set's kinds
or: mutants_bench trace KIND SHAPE SEED, for every sequence sent to one mutant
)";

using Kinds = std::vector<FaultKindMaker>;

constexpr std::uint64_t cut_off = 50'000;

bool is_blind(std::uint64_t seed) {
  return seed % 4 == 0;
}

// Geometric means of some columns and sums of others, by kind, shape and sight.
class Totals {
 public:
  struct Row {
    std::vector<double> means;
    std::vector<int> sums;
  };

  void add(const Mutant& mutant, const Row& row) {
    for (const std::string& group :
         {mutant.kind, "| " + mutant.table.shape, std::string(mutant.table.blind ? "~ hidden" : "~ shown"),
          std::string("~~ all")}) {
      auto& [count, total] = groups_[group];
      ++count;
      total.means.resize(row.means.size());
      total.sums.resize(row.sums.size());
      for (std::size_t i = 0; i < row.means.size(); ++i) total.means[i] += std::log(row.means[i]);
      for (std::size_t i = 0; i < row.sums.size(); ++i) total.sums[i] += row.sums[i];
    }
  }

  void print(std::initializer_list<const char*> headings) const {
    fmt::print("{:<26}{:>10}", "", "mutants");
    for (const char* heading : headings) fmt::print("{:>10}", heading);
    for (const auto& [name, group] : groups_) {
      const auto& [count, total] = group;
      fmt::print("\n{:<26}{:>10}", name, count);
      for (const int sum : total.sums) fmt::print("{:>10}", sum);
      for (const double logs : total.means) fmt::print("{:>10.1f}", std::exp(logs / count));
    }
    fmt::print("\n");
  }

 private:
  std::map<std::string, std::pair<int, Row>> groups_;
};

// Whether no shorter sequence fails in the finding's own cell, though one may in another.
bool is_shortest_in_its_cell(const Mutant& mutant, const Hunt& result) {
  if (result.length == 0) return false;
  Cell cell;
  int state = 0;
  for (const Hunt::Sent& sent : result.sequences.back())
    state = mutant.table.after(cell = {state, sent.event});
  return result.length == mutant.shortest || result.length == shortest_failure(mutant, cell);
}

void measure(const Kinds& kinds, std::uint64_t first_seed, std::uint64_t seeds) {
  Totals totals;
  for (const FaultKindMaker& kind : kinds) {
    for (const std::string& shape : shapes()) {
      for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
        const Mutant mutant = make_mutant(shape, kind, is_blind(seed), seed);
        if (mutant.shortest == 0) continue;
        const Hunt result = hunt(mutant, seed, cut_off);
        const std::uint64_t to_find = first_wrong_reply(mutant, result).value_or(cut_off);
        const std::uint64_t to_report = result.length > 0 ? std::min(cut_off, result.requests) : cut_off;
        fmt::print(stderr, "{} {} {}: found at {}, reported at {}, {} steps for {}\n", kind.name, shape, seed,
                   to_find, to_report, result.length, mutant.shortest);
        totals.add(mutant, {{static_cast<double>(to_find), static_cast<double>(to_report)},
                            {result.length > 0, result.length == mutant.shortest,
                             is_shortest_in_its_cell(mutant, result)}});
      }
    }
  }
  totals.print({"found", "shortest", "in cell", "to find", "to report"});
}

Mutant correct_system(const std::string& shape, std::uint64_t seed, Random& random) {
  Mutant mutant{.table = make_table(shape, random), .fault = harmless};
  mutant.table.blind = is_blind(seed);
  return mutant;
}

std::uint64_t cells_of(const Mutant& mutant) {
  return std::uint64_t{1} * mutant.table.states() * mutant.table.events();
}

// Up to `each` faults of every kind that can show in this table, in random order.
std::vector<Mutant> placements(Mutant mutant, const Kinds& kinds, std::size_t each, Random& random) {
  std::vector<Mutant> all;
  for (const FaultKindMaker& kind : kinds) {
    mutant.kind = kind.name;
    for (std::size_t placed = 0, tries = 0; placed < each && tries < 4 * each; ++tries) {
      mutant.fault = kind.make(mutant.table, random);
      if (shortest_failure(mutant) == 0) continue;
      all.push_back(mutant);
      ++placed;
    }
  }
  std::ranges::shuffle(all, random);
  return all;
}

// Until its first wrong reply, a run is the same whatever the fault. So one run on a correct table tells when
// each of many faults would have been found.
void survey(const Kinds& kinds, std::uint64_t first_seed, std::uint64_t seeds, std::uint64_t jobs) {
  constexpr double usual_shrinking = 30;
  Totals totals;
  for (const std::string& shape : shapes()) {
    for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
      Random random(seed);
      const Mutant correct = correct_system(shape, seed, random);
      const Hunt run = hunt(correct, seed, std::min(cut_off, 150 * cells_of(correct)), jobs);
      for (const Mutant& mutant : placements(correct, kinds, 16, random)) {
        const std::optional<std::uint64_t> request = first_wrong_reply(mutant, run);
        const auto to_find = static_cast<double>(request.value_or(std::min(cut_off, 2 * run.requests)));
        totals.add(mutant, {{to_find, to_find + usual_shrinking}, {!request}});
      }
    }
  }
  totals.print({"missed", "to find", "plus 30"});
}

// Both searches stop at one count, which is then the figure of each fault that they have missed. The widest
// shape is left out, since no affordable sample covers its faults.
void compare_with_informed(const Kinds& kinds, std::uint64_t first_seed, std::uint64_t seeds) {
  Totals totals;
  for (const std::string& shape : std::span(shapes()).first(shapes().size() - 1)) {
    for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
      Random random(seed);
      const Mutant correct = correct_system(shape, seed, random);
      const std::uint64_t most = 12 * cells_of(correct);
      const Hunt ours = hunt(correct, seed, most);
      const Hunt informed =
          informed_hunt(placements(correct, kinds, 6000 / kinds.size(), random), most, random);
      for (const Mutant& mutant : placements(correct, kinds, 32, random)) {
        const auto to_find = [&](const Hunt& run) {
          return static_cast<double>(first_wrong_reply(mutant, run).value_or(most));
        };
        totals.add(mutant, {{to_find(ours), to_find(informed)}, {}});
      }
    }
  }
  totals.print({"misstep", "informed"});
}

// "3b" is the second event in state 3. It is in capitals where the table accepts it, and "!" marks a wrong
// reply.
void trace(const FaultKindMaker& kind, const std::string& shape, std::uint64_t seed) {
  const Mutant mutant = make_mutant(shape, kind, is_blind(seed), seed);
  if (mutant.shortest == 0) return;
  for (const std::vector<Hunt::Sent>& sequence : hunt(mutant, seed, cut_off).sequences) {
    Behaviour real;
    for (int state = 0; const Hunt::Sent& sent : sequence) {
      const Cell cell{state, sent.event};
      real = mutant.step(real, sent.event);
      fmt::print(" {}{:c}{}", state, (mutant.table.at(cell) == StateTable::refused ? 'a' : 'A') + sent.event,
                 mutant.is_wrong(cell, real) ? "!" : "");
      state = mutant.table.after(cell);
    }
    fmt::print("\n");
  }
  fmt::print("The shortest has {} steps.\n", mutant.shortest);
}

bool run(const std::string& what, const std::string& subject, const std::string& first,
         std::uint64_t second) {
  if (what == "trace") {
    Kinds kinds;
    for (const char* set : {"tuning", "broad", "narrow", "fresh", "blind"})
      std::ranges::move(kinds_in(set), std::back_inserter(kinds));
    const auto kind = std::ranges::find(kinds, subject, &FaultKindMaker::name);
    if (kind != kinds.end()) trace(*kind, first, second);
    return kind != kinds.end();
  }
  const Kinds kinds = kinds_in(subject);
  if (kinds.empty()) return false;
  if (what == "report") {
    measure(kinds, std::stoull(first), second);
  } else if (what == "survey" || what == "survey-8") {
    survey(kinds, std::stoull(first), second, what == "survey" ? 1 : 8);
  } else if (what == "informed") {
    compare_with_informed(kinds, std::stoull(first), second);
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace misstep::mutants

int main(int count, char** arguments) {
  if (count == 5 &&
      misstep::mutants::run(arguments[1], arguments[2], arguments[3], std::stoull(arguments[4])))
    return 0;
  fmt::print(stderr, "{}", misstep::mutants::usage);
  return 2;
}
