#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace misstep {

// A set of hashes, sized for a table of so many items. A collision costs a little coverage, and no memory.
class KeySet {
 public:
  explicit KeySet(std::size_t items)
      : bits_(std::bit_ceil(std::clamp<std::size_t>(items << 14U, 1U << 20U, 1U << 24U))),
        mask_(bits_.size() - 1) {}

  bool has(std::uint64_t key) const { return bits_[key & mask_]; }

  // Gives whether it is new.
  bool insert(std::uint64_t key) {
    if (has(key)) return false;
    if (++count_ > bits_.size() / 8) {  // too full to tell what is new
      bits_.assign(bits_.size(), false);
      count_ = 0;
    }
    bits_[key & mask_] = true;
    return true;
  }

 private:
  std::vector<bool> bits_;
  std::uint64_t mask_;
  std::size_t count_ = 0;
};

}  // namespace misstep
