#include "misstep/config/renewals.hpp"

#include <algorithm>

namespace misstep {

Renewals::Renewals(const Config& config) : config_(config) {
  for (const RequestSpec& spec : config.create) {
    for (const Keep& keep : spec.keeps) {
      if (config.kept_names[keep.name] == "id" || keep.value.text() == "json.id" || keep.is_followed_location)
        ids_.insert(keep.name);
    }
  }
}

void Renewals::note(const Keep& keep, const Value& before, const Value& after) {
  if (!before.is_null() && ids_.contains(keep.name)) has_changed_[&keep] |= before != after;
}

bool Renewals::may_renew(const Keep& keep) const {
  const auto seen = has_changed_.find(&keep);
  return seen == has_changed_.end() || seen->second;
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

bool Renewals::share_values(const Call& rival, const Call& call) const {
  return rival.entity == call.entity ||
         std::ranges::any_of(config_.events[rival.event].requests.back().keeps, &Keep::is_the_sequences);
}

bool Renewals::may_outdate(const Call& rival, const Call& call) const {
  const auto is_renewed = [&](const RequestSpec& spec) {
    return renews_for(config_.events[rival.event].requests, spec);
  };
  return sends_fetched_value(call.event) ||
         (share_values(rival, call) && std::ranges::any_of(config_.events[call.event].requests, is_renewed));
}

bool Renewals::spends_a_credential(EventId event) const {
  return std::ranges::any_of(config_.events[event].requests.back().keeps, &Keep::is_spent);
}

}  // namespace misstep
