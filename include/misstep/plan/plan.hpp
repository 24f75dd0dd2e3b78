#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "misstep/core/step.hpp"
#include "misstep/model/model.hpp"

// Test cases for the textbook coverage criteria, made from the model alone.
namespace misstep {

inline constexpr std::size_t most_plan_items = 500'000;
inline constexpr std::size_t most_plan_steps = 2'000'000;
inline constexpr std::size_t most_switches = 20;
inline constexpr std::size_t most_postman_transitions = 10'000;
inline constexpr std::size_t most_w_states = 1'000;

struct Criterion {
  enum class Kind { states, valid, all, switches, postman, salesman, round_trip, w, rules_expanded };

  Kind kind = Kind::valid;
  std::size_t switches = 0;  // N, in N-switch
};

// Throws InputError.
Criterion parse_criterion(std::string_view text);

// What the model says of one step of a plan.
struct Expectation {
  std::string cell;  // "paid/refund", and "#2" for the second of several alternatives
  StateId from{};
  StateId to{};
  Effect effect = Effect::accept;
  std::vector<Value> outputs;  // with none, every output is allowed
  bool certain = true;         // the model allows nothing else
};

struct Plan {
  std::size_t items = 0;  // how many things the criterion asks to cover
  // Each starts on fresh entities. A wait lasts exactly until its timer is due.
  std::vector<Steps> sequences;
  std::vector<std::vector<Expectation>> expectations;  // beside each step
  std::vector<std::string> missed;                     // the items that no sequence was found for
};

// Throws InputError where the plan would pass a limit.
Plan make_plan(const Model& model, const Criterion& criterion);

// The table that a tester hands in: a header, then one row for each step.
std::vector<std::vector<std::string>> test_case_rows(const Model& model, const Plan& plan);

}  // namespace misstep
