#include "charts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace misstep {
namespace {

constexpr std::size_t most_samples = 240;

Duration percentile(std::span<const std::uint32_t> buckets, double share) {
  double below = share * std::accumulate(buckets.begin(), buckets.end(), 0.0);
  std::size_t bucket = 0;
  while ((below -= buckets[bucket]) > 0) ++bucket;
  return Duration(std::llround(std::exp2((static_cast<double>(bucket) + 0.5) / 4)));
}

}  // namespace

void Charts::record(EventId event, Duration latency) {
  const auto bucket = static_cast<std::size_t>(
      4 * std::log2(static_cast<float>(std::max<Duration::rep>(1, latency.count()))));
  ++recent_[event][std::min(bucket, Histogram().size() - 1)];
}

void Charts::sample(std::uint64_t covered, bool is_last) {
  std::vector<Sample>& samples = result_.samples;
  if (!is_last && !samples.empty() &&
      result_.elapsed - samples.back().at < result_.elapsed / (most_samples / 2))
    return;
  if (samples.size() >= most_samples) {  // every other one of the older half, where they stand closest
    for (std::size_t index = most_samples / 2; index > 1; index -= 2)
      samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(index));
  }
  Sample& sample = samples.emplace_back(Sample{result_.elapsed, result_.requests, covered, {}, gauges_});
  for (const EventId event : model_.events.ids()) {
    const Histogram buckets = std::exchange(recent_[event], {});
    if (buckets == Histogram()) continue;
    const std::string& name = model_.events[event].name;
    sample.latency[name] = {percentile(buckets, 0.5), percentile(buckets, 0.95), percentile(buckets, 0.99)};
    auto total = std::ranges::find(result_.latency, name, &Latency::event);
    if (total == result_.latency.end()) total = result_.latency.insert(total, {name, {}});
    for (std::size_t bucket = 0; bucket < buckets.size(); ++bucket) {
      if (buckets[bucket] > 0) total->buckets[static_cast<int>(bucket)] += buckets[bucket];
    }
  }
}

}  // namespace misstep
