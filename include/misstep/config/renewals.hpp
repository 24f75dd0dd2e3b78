#pragma once

#include <set>

#include "misstep/config/config.hpp"

namespace misstep {

// Which kept values the target may replace, as it does a token or an ETag. It is right to refuse a request
// that holds an old one, whatever the model says.
class Renewals {
 public:
  explicit Renewals(const Config& config);

  void note(const Keep& keep, const Value& before, const Value& after);
  // Whoever keeps a value again expects it to change, except for the id of a new entity.
  bool may_renew(const Keep& keep) const { return !lasting_.contains(keep.name); }
  const std::set<KeptId>& lasting() const { return lasting_; }
  // Whether the event sends a value that `observe`, or a request of its own, has just fetched. Whatever
  // happens to the entity in between may replace it.
  bool sends_fetched_value(EventId event) const;
  // Whether `rival`, by taking effect first, may replace a value that the event sends.
  bool may_outdate(EventId rival, EventId event) const;
  // Whether the event sends a credential that it also renews.
  bool spends_a_credential(EventId event) const;

 private:
  bool renews_for(std::span<const RequestSpec> keepers, const RequestSpec& user) const;

  const Config& config_;
  std::set<KeptId> lasting_;
};

}  // namespace misstep
