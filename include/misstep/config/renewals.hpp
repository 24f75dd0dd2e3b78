#pragma once

#include <array>
#include <map>
#include <set>

#include "misstep/config/config.hpp"
#include "misstep/core/step.hpp"

namespace misstep {

// What web frameworks answer to a session cookie or a CSRF token that has been replaced.
inline constexpr std::array old_credential_statuses{302, 303, 401, 403, 419, 440};
inline constexpr int locked_status = 423;

// Which kept values the target may replace, as it does a token or an ETag. It is right to refuse a request
// that holds an old one, whatever the model says.
class Renewals {
 public:
  explicit Renewals(const Config& config);

  void note(const Keep& keep, const Value& before, const Value& after);
  // Whoever keeps a value again expects it to change, unless it is an id and has been seen to be repeated.
  bool may_renew(const Keep& keep) const;
  // Of the values that `create` keeps.
  const std::set<KeptId>& ids() const { return ids_; }
  // Whether the event sends a value that `observe`, or a request of its own, has just fetched. Whatever
  // happens to the entity in between may replace it.
  bool sends_fetched_value(EventId event) const;
  // Whether what `rival` keeps is kept for the call too.
  bool share_values(const Call& rival, const Call& call) const;
  // Whether `rival`, by taking effect first, may replace a value that the call sends.
  bool may_outdate(const Call& rival, const Call& call) const;
  // Whether the event sends a credential that it also renews.
  bool spends_a_credential(EventId event) const;

 private:
  bool renews_for(std::span<const RequestSpec> keepers, const RequestSpec& user) const;

  const Config& config_;
  std::set<KeptId> ids_;
  std::map<const Keep*, bool> has_changed_;  // of those that have kept an id again
};

}  // namespace misstep
