#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

// Random state tables with one planted fault each, and the true shortest sequence that shows it.
namespace misstep::mutants {

using Random = std::mt19937_64;

struct Cell {
  int state = 0;
  int event = 0;

  bool operator==(const Cell&) const = default;
};

struct StateTable {
  static constexpr int refused = -1;

  std::string shape;
  std::vector<std::vector<int>> next;  // by state, then event; state 0 is the start
  bool blind = false;                  // replies do not show the state

  int states() const { return static_cast<int>(next.size()); }
  int events() const { return static_cast<int>(next.front().size()); }
  int at(Cell cell) const { return next[cell.state][cell.event]; }
};

// What the faulty system does at one step. A fault starts from the right answer, and changes it.
struct Behaviour {
  int status = 200;
  int state = 0;
  std::uint32_t memory = 0;  // the fault's own, from 0
};
using Fault = std::function<void(Cell, Behaviour&)>;

struct Mutant {
  std::string kind;
  StateTable table;
  Fault fault;
  std::size_t shortest = 0;

  Behaviour step(const Behaviour& before, int event) const;
};

struct FaultKindMaker {
  std::string name;
  std::function<Fault(const StateTable&, Random&)> make;
};

const std::vector<std::string>& shapes();
// The search and the shrinker are fitted to the first, and must never be to the second.
std::vector<FaultKindMaker> tuning_kinds();
std::vector<FaultKindMaker> held_out_kinds();
StateTable make_table(const std::string& shape, Random& random);

// A placement of the fault that some sequence can show.
Mutant make_mutant(const std::string& shape, const FaultKindMaker& kind, bool blind, std::uint64_t seed);

// The table as a misstep model, in flow style: states s0, s1, … and events e0, e1, …
std::string model_yaml(const StateTable& table);

struct Hunt {
  std::uint64_t to_find = 0;    // requests until the first wrong reply
  std::uint64_t to_report = 0;  // and until the end of the run, cleaning up included
  std::size_t length = 0;       // of the finding; 0 where there is none
};

inline constexpr std::uint64_t most_requests = 50'000;

// Runs misstep with its default mix and one job, on simulated time.
Hunt hunt(const Mutant& mutant, std::uint64_t seed);

}  // namespace misstep::mutants
