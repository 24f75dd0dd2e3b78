#pragma once

#include <map>
#include <set>

#include "misstep/config/config.hpp"

namespace misstep {

// Learns which `keep`s of events renew their value, as a token or an ETag is renewed, and which only repeat
// an id.
class Renewals {
 public:
  explicit Renewals(const Config& config) {
    for (const Requests* requests : {&config.setup, &config.create}) {
      for (const RequestSpec& spec : *requests) {
        for (const Keep& keep : spec.keeps) kept_at_creation_.insert(keep.name);
      }
    }
  }

  void note(const Keep& keep, const Value& before, const Value& after) {
    if (!before.is_null()) was_renewed_[keep.name] |= before != after;
  }

  // Until it is seen either way, what names a new entity is taken to last, and anything else not to.
  bool may_renew(const Keep& keep) const {
    const auto seen = was_renewed_.find(keep.name);
    return seen != was_renewed_.end() ? seen->second : !kept_at_creation_.contains(keep.name);
  }

 private:
  std::set<KeptId> kept_at_creation_;
  std::map<KeptId, bool> was_renewed_;
};

}  // namespace misstep
