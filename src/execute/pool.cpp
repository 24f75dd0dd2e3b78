#include "pool.hpp"

#include <algorithm>

namespace misstep {

Pool::Pool(Loop& loop, const std::vector<std::string>& names) : loop_(loop), returned_(loop) {
  for (const std::string& name : names) free_.emplace(Instant(), name);
}

Task<std::vector<std::string>> Pool::borrow(std::size_t count, const Stop& stop) {
  std::vector<std::string> names;
  while (!stop.requested() && names.empty()) {
    const Instant ready = free_.size() < count
                              ? Instant::max()
                              : std::next(free_.begin(), static_cast<std::ptrdiff_t>(count) - 1)->first;
    if (ready > loop_.now()) {
      co_await returned_.wait(std::min(ready, loop_.now() + std::chrono::milliseconds(200)));
      continue;
    }
    while (names.size() < count) names.push_back(std::move(free_.extract(free_.begin()).mapped()));
  }
  co_return names;
}

void Pool::give_back(std::string name, Instant rested) {
  free_.emplace(rested, std::move(name));
  returned_.notify();
}

}  // namespace misstep
