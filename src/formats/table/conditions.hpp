#pragma once

#include <string>
#include <vector>

#include "table.hpp"

namespace misstep {

// The condition rows of a decision table, and the arguments that they speak of.
class Conditions {
 public:
  // For each rule, what a row asks as an expression; empty where it is immaterial.
  std::vector<std::string> read(const Phrase& label, std::span<const Phrase> cells);

  // Each with values on both sides of every comparison.
  std::vector<ChartArgument> arguments() const;

 private:
  struct Usage {
    std::string name;
    Location location;
    Value::List compared_with;
    bool ordered = false;  // by "<" or by arithmetic, so it is an integer
    bool negated = false;  // some rule wants it to be none of the values named
  };

  std::string subject_of(const Phrase& label);
  Usage& usage(const std::string& name, const Location& location);
  void note_usage(const Term& term, const Location& location, bool negated);

  std::vector<Usage> usages_;
  std::size_t rows_ = 0;
};

// "T", "yes"; "F", "no"; or nothing.
std::optional<bool> truth_of(std::string_view cell);

}  // namespace misstep
