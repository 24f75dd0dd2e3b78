#pragma once

#include <random>

#include "misstep/core/step.hpp"
#include "misstep/model/model.hpp"

namespace misstep {

// All of the search's chance, from one seed.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  std::size_t below(std::size_t bound) { return bits() % bound; }
  double fraction() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  template <typename Range>
  auto& one_of(Range&& range) {
    return range[below(range.size())];
  }

  // The same call with arguments from anywhere in their domains.
  Call with_random_arguments(const Model& model, Call call);

 private:
  std::mt19937_64 engine_;
};

}  // namespace misstep
