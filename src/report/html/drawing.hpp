#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "layout.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// Where a finding's steps lead in its table. States are indexes in Table::states.
struct FindingPath {
  using Move = std::pair<std::size_t, std::size_t>;

  std::vector<std::size_t> states;    // each once, the latest first
  std::map<Move, std::size_t> moves;  // → the number of the first step that makes it
  std::vector<std::size_t> failing;   // where the failing step may have begun
  std::size_t length = 0;
};

// Chooses what a diagram of a table shows.
class Drafter {
 public:
  explicit Drafter(const Table& table);

  FindingPath path_of(const Finding& finding) const;
  // Nothing where it would be too large to read.
  std::optional<Drawing> whole() const;
  // All of a small table; of a larger one, the end of the path and what lies next to that.
  Drawing around(const FindingPath& path) const;

 private:
  std::vector<std::size_t> states_named(std::string_view words) const;
  Drawing drawing_of(const std::set<std::size_t>& states, const std::set<std::size_t>& focus) const;

  const Table& table_;
  std::unordered_map<std::string_view, std::size_t> indexes_;
  std::vector<std::vector<const Arrow*>> leaving_;
};

}  // namespace misstep
