#include "misstep/core/loop.hpp"

#include <stdexcept>

#include <catch2/catch.hpp>

namespace misstep {
namespace {

using namespace std::chrono_literals;

Task<> nap(Loop& loop, Duration length, int& woken, bool then_throw) {
  co_await loop.sleep_for(length);
  ++woken;
  if (then_throw) throw std::runtime_error("late");
}

Task<int> one() {
  co_return 1;
}

Task<int> count_to(int total) {
  int sum = 0;
  while (sum < total) sum += co_await one();
  co_return sum;
}

TEST_CASE("tasks sleep side by side, and an error waits for the others") {
  SimulatedLoop loop;
  const Instant began = loop.now();
  int woken = 0;
  std::vector<Task<>> tasks;
  tasks.push_back(nap(loop, 1h, woken, true));
  tasks.push_back(nap(loop, 2h, woken, false));
  CHECK_THROWS_WITH(loop.run(when_all(std::move(tasks))), "late");
  CHECK(woken == 2);
  CHECK(loop.now() - began == 2h);
}

TEST_CASE("a stop wakes a sleeper") {
  SimulatedLoop loop;
  Stop stop(loop);
  const Instant began = loop.now();
  loop.set_alarm(began + 1s, [&] { stop.request(); });
  CHECK(!loop.run(stop.sleep_until(began + 1h)));
  CHECK(loop.now() - began == 1s);
}

TEST_CASE("tasks that never wait do not grow the stack") {
  CHECK(SimulatedLoop().run(count_to(300'000)) == 300'000);
}

}  // namespace
}  // namespace misstep
