#include <algorithm>

#include "sequence.hpp"

// The model knows nothing of kept values. It expects a request to work that the target is right to refuse,
// because the token in it was renewed by a call whose reply never came.
namespace misstep {
namespace {

std::vector<KeptId> renewed_by(const Surroundings& shared, const Call& call) {
  std::vector<KeptId> names;
  for (const RequestSpec& spec : shared.config.events[call.event].requests) {
    for (const Keep& keep : spec.keeps) {
      if (shared.renewals.may_renew(keep)) names.push_back(keep.name);
    }
  }
  return names;
}

}  // namespace

void Sequence::doubt_keeps_of(const Call& call) {
  for (const KeptId name : renewed_by(shared_, call)) doubted_.emplace(call.entity, name);
}

bool Sequence::needs_doubted_value(const RequestSpec& spec, EntityId entity) const {
  return std::ranges::any_of(doubted_, [&](const auto& doubted) {
    return doubted.first == entity && spec.uses(config_.kept_names[doubted.second]);
  });
}

// Whether a call of a race may have been refused only because a rival renewed a value that it had sent.
bool Sequence::lost_to_renewal(std::span<const Call> calls, std::span<const Answer> answers) const {
  for (std::size_t rival = 0; rival < calls.size(); ++rival) {
    if (answers[rival].is(Told::refused)) continue;
    for (const KeptId name : renewed_by(shared_, calls[rival])) {
      for (std::size_t loser = 0; loser < calls.size(); ++loser) {
        if (answers[loser].is(Told::refused) && calls[loser].entity == calls[rival].entity &&
            answers[loser].spec->uses(config_.kept_names[name])) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace misstep
