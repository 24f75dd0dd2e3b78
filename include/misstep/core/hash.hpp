#pragma once

#include <cstdint>

namespace misstep {

// Folds `value` into a running hash; every bit of both reaches every bit of the result.
constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t value) {
  std::uint64_t bits = (hash ^ value) * 0x9e3779b97f4a7c15U + (hash << 7) + 1;
  bits = (bits ^ (bits >> 31)) * 0xbf58476d1ce4e5b9U;
  return bits ^ (bits >> 29);
}

}  // namespace misstep
