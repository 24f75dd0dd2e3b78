#pragma once

#include <vector>

#include "record.hpp"

// The bulky parts of report.json, packed so that a large table is still quick to write every second.
namespace misstep {

// {"count": 11, "bits": BASE64}, the first thing in the lowest bit of the first byte.
template <>
struct Codec<std::vector<bool>> {
  static Value encode(const std::vector<bool>& bits);
  static void decode(const Value& value, std::vector<bool>& bits);
};

// {"labels": ["pay"], "packed": "0 1 0 1,"}: from, to, label, and whether it is covered.
template <>
struct Codec<std::vector<Arrow>> {
  static Value encode(const std::vector<Arrow>& arrows);
  static void decode(const Value& value, std::vector<Arrow>& arrows);
};

// [median, p95, p99] in microseconds.
template <>
struct Codec<Sample::Percentiles> {
  static Value encode(const Sample::Percentiles& percentiles);
  static void decode(const Value& value, Sample::Percentiles& percentiles);
};

}  // namespace misstep
