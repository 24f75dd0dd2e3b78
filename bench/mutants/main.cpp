#include <cmath>
#include <map>

#include <fmt/core.h>

#include "mutant.hpp"

// mutants_bench tuning|held-out FIRST_SEED SEEDS
// prints the geometric mean of the requests spent, for each kind of fault and each shape of table.
namespace misstep::mutants {
namespace {

struct Totals {
  int runs = 0;
  int found = 0;
  int shortest = 0;
  double log_to_find = 0;
  double log_to_report = 0;

  void add(const Mutant& mutant, const Hunt& result) {
    ++runs;
    found += result.length > 0 ? 1 : 0;
    shortest += result.length == mutant.shortest ? 1 : 0;
    log_to_find += std::log(result.to_find);
    log_to_report += std::log(result.to_report);
  }

  void print(const std::string& name) const {
    fmt::print("{:<26}{:>6}{:>7}{:>10}{:>9.1f}{:>11.1f}\n", name, runs, found, shortest,
               std::exp(log_to_find / runs), std::exp(log_to_report / runs));
  }
};

void measure(bool held_out, std::uint64_t first_seed, std::uint64_t seeds) {
  Totals all;
  std::map<std::string, Totals> by_shape;
  fmt::print("{:<26}{:>6}{:>7}{:>10}{:>9}{:>11}\n", "", "runs", "found", "shortest", "to find", "to report");
  for (const FaultKindMaker& kind : held_out ? held_out_kinds() : tuning_kinds()) {
    Totals of_kind;
    for (const std::string& shape : shapes()) {
      for (std::uint64_t seed = first_seed; seed < first_seed + seeds; ++seed) {
        const bool blind = seed % 4 == 0;
        const Mutant mutant = make_mutant(shape, kind, blind, seed);
        if (mutant.shortest == 0) continue;
        const Hunt result = hunt(mutant, seed);
        for (Totals* totals :
             {&all, &of_kind, &by_shape[shape], &by_shape[blind ? "~ state hidden" : "~ state shown"]})
          totals->add(mutant, result);
      }
    }
    of_kind.print(kind.name);
  }
  for (const auto& [shape, totals] : by_shape) totals.print(shape);
  all.print("all");
}

}  // namespace
}  // namespace misstep::mutants

int main(int count, char** arguments) {
  if (count != 4) {
    fmt::print(stderr, "usage: mutants_bench tuning|held-out FIRST_SEED SEEDS\n");
    return 2;
  }
  misstep::mutants::measure(std::string(arguments[1]) == "held-out", std::stoull(arguments[2]),
                            std::stoull(arguments[3]));
}
