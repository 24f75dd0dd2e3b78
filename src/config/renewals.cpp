#include "misstep/config/renewals.hpp"

#include <algorithm>

namespace misstep {

Renewals::Renewals(const Config& config) : config_(config) {
  for (const RequestSpec& spec : config.create) {
    for (const Keep& keep : spec.keeps) {
      if (config.kept_names[keep.name] == "id") lasting_ = keep.name;
    }
  }
}

void Renewals::note(const Keep& keep, const Value& before, const Value& after) {
  if (keep.name == lasting_ && !before.is_null() && before != after) lasting_.reset();
}

bool Renewals::renews_for(std::span<const RequestSpec> keepers, const RequestSpec& user) const {
  const auto renews = [&](const Keep& keep) {
    return may_renew(keep) && user.uses(config_.kept_names[keep.name]);
  };
  return std::ranges::any_of(
      keepers, [&](const RequestSpec& spec) { return std::ranges::any_of(spec.keeps, renews); });
}

bool Renewals::sends_fetched_value(EventId event) const {
  const Requests& requests = config_.events[event].requests;
  return std::ranges::any_of(requests, [&](const RequestSpec& spec) {
    return renews_for(config_.observe, spec) || renews_for({requests.data(), &spec}, spec);
  });
}

bool Renewals::may_outdate(EventId rival, EventId event) const {
  return sends_fetched_value(event) ||
         std::ranges::any_of(config_.events[event].requests, [&](const RequestSpec& spec) {
           return renews_for(config_.events[rival].requests, spec);
         });
}

}  // namespace misstep
