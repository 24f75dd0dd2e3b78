// Prints the requests that learning random tables takes, beside L* with the W method.
// Usage: learn_bench [TABLES OF EACH SIZE]

#include <algorithm>

#include "baseline.hpp"

namespace misstep::testing {
namespace {

struct Tally {
  std::vector<std::uint64_t> requests;
  std::size_t exact = 0;

  void add(const Lesson& lesson, const Machine& machine) {
    requests.insert(std::ranges::upper_bound(requests, lesson.requests), lesson.requests);
    exact += is_exact(lesson.table, machine) ? 1 : 0;
  }
  std::uint64_t median() const { return requests[requests.size() / 2]; }
};

void print_row(std::size_t states, std::size_t events, bool deep, bool shown, std::uint32_t tables) {
  Tally ours, baseline;
  for (std::uint32_t seed = 1; seed <= tables; ++seed) {
    const Machine machine = machine_of(random_rows(seed, states, events, deep ? 4 : states), shown);
    ours.add(learn_machine(machine, {.jobs = 8}, {}, seed), machine);
    baseline.add(learn_by_baseline(machine), machine);
  }
  fmt::print("| {} × {}, {} | {} | {} | {} of {} | {} | {} of {} | {:.1f}% |\n", states, events,
             deep ? "deep" : "wide", shown ? "shown" : "hidden", ours.median(), ours.exact, tables,
             baseline.median(), baseline.exact, tables,
             100.0 * static_cast<double>(ours.median()) / static_cast<double>(baseline.median()));
  std::fflush(stdout);
}

}  // namespace
}  // namespace misstep::testing

int main(int count, char** arguments) {
  const auto tables = static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(misstep::parse_integer(count > 1 ? arguments[1] : "").value_or(11), 1, 1000));
  fmt::print("| States × events | State | Requests | Exact | L* and W: requests | Exact | Share |\n");
  fmt::print("| --- | --- | ---: | ---: | ---: | ---: | ---: |\n");
  for (const bool shown : {true, false}) {
    for (const auto& [states, events] :
         {std::pair<std::size_t, std::size_t>{6, 5}, {20, 6}, {50, 8}, {100, 10}}) {
      for (const bool deep : {false, true}) misstep::testing::print_row(states, events, deep, shown, tables);
    }
  }
}
