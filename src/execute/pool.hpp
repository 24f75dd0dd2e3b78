#pragma once

#include <map>
#include <string>
#include <vector>

#include "misstep/core/loop.hpp"

namespace misstep {

// Lends the names of existing entities, each to one sequence at a time.
class Pool {
 public:
  Pool(Loop& loop, const std::vector<std::string>& names);

  // All at once, so that two sequences never wait for each other. None where a stop came first.
  Task<std::vector<std::string>> borrow(std::size_t count, const Stop& stop);
  // It is not lent again before `rested`.
  void give_back(std::string name, Instant rested);

 private:
  Loop& loop_;
  std::multimap<Instant, std::string> free_;
  Signal returned_;
};

}  // namespace misstep
