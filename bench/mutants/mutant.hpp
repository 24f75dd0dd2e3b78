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
  int status(Cell cell) const { return at(cell) == refused ? 409 : 200; }
  int after(Cell cell) const { return at(cell) == refused ? cell.state : at(cell); }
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
  // Whether a reply to the step at `cell` of the table shows the fault.
  bool is_wrong(Cell cell, const Behaviour& reply) const;
};

struct FaultKindMaker {
  std::string name;
  std::function<Fault(const StateTable&, Random&)> make;
};

const std::vector<std::string>& shapes();
// The search and the shrinker must never be fitted to the last of these.
std::vector<FaultKindMaker> tuning_kinds();
std::vector<FaultKindMaker> broad_kinds();
std::vector<FaultKindMaker> narrow_kinds();
std::vector<FaultKindMaker> fresh_kinds();
std::vector<FaultKindMaker> blind_kinds();
// "tuning", "broad", "narrow", "fresh" or "blind"; none for any other name.
std::vector<FaultKindMaker> kinds_in(const std::string& set);
StateTable make_table(const std::string& shape, Random& random);

// The length of the shortest sequence that shows the fault, or shows it in one cell; 0 where none does.
std::size_t shortest_failure(const Mutant& mutant, std::optional<Cell> where = std::nullopt);

// A placement of the fault that some sequence can show.
Mutant make_mutant(const std::string& shape, const FaultKindMaker& kind, bool blind, std::uint64_t seed);

// The table as a misstep model, in flow style: states s0, s1, … and events e0, e1, …
std::string model_yaml(const StateTable& table);

struct Hunt {
  struct Sent {
    std::uint64_t request = 0;  // from 1
    int event = 0;
  };

  std::uint64_t requests = 0;                // until the end of the run, cleaning up included
  std::size_t length = 0;                    // of the finding; 0 where there is none
  std::vector<std::vector<Sent>> sequences;  // one for each entity
};

// Runs misstep with its default mix, on simulated time.
Hunt hunt(const Mutant& mutant, std::uint64_t seed, std::uint64_t most_requests, std::uint64_t jobs = 1);

// What a search would send to a correct system, had it been told that the fault is like one of `sample`,
// which share a table.
Hunt informed_hunt(const std::vector<Mutant>& sample, std::uint64_t most_requests, Random& random);

// The first request among those of `hunt` that this mutant answers wrongly.
std::optional<std::uint64_t> first_wrong_reply(const Mutant& mutant, const Hunt& hunt);

}  // namespace misstep::mutants
