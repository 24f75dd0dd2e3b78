#include <algorithm>
#include <array>

#include "misstep/config/binding.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

bool holds_for(const Expression& test, const ReplyScope& reply) try {
  return test.holds(reply);
} catch (const InputError&) {
  return false;
}

Told tell_answer(const Telling& telling, const ReplyScope& reply) {
  for (const auto& [test, told] : telling_order) {
    if (telling.*test && holds_for(*(telling.*test), reply)) return told;
  }
  return !telling.accepted ? Told::accepted : !telling.refused ? Told::refused : Told::unmatched;
}

// `not matches('^ERR')` holds for a dropped connection too, so only a test that names `closed` is asked.
Told tell_close(const Telling& telling, const ReplyScope& reply) {
  for (const auto& [test, told] : telling_order) {
    if (telling.*test && (telling.*test)->uses("closed") && holds_for(*(telling.*test), reply)) return told;
  }
  return !telling.refused && telling.accepted && telling.accepted->uses("closed") ? Told::refused
                                                                                  : Told::unknown;
}

bool is_deleted(const Config& config, StateId state) {
  const auto deletes = [&](const Transition& way) {
    return way.to == state && way.from != state && way.event &&
           equal_ignoring_case(config.events[*way.event].requests.back().method.text, "DELETE");
  };
  const Model& model = *config.model;
  return is_one_of(lowered(model.states[state].name),
                   {"deleted", "removed", "destroyed", "purged", "gone"}) ||
         (!has_way_out(model, state) && std::ranges::any_of(model.transitions, deletes));
}

}  // namespace

std::string_view to_text(Told told) {
  static constexpr std::array<std::string_view, 7> words{"expired",  "busy",    "unknown",  "error",
                                                         "accepted", "refused", "unmatched"};
  return words[static_cast<std::size_t>(told)];
}

bool may_be_gone(const Config& config, const RequestSpec& read, StateId state) {
  const auto reads_state = [](const RequestSpec& spec) {
    return std::ranges::count(spec.reads, Read::Subject::state, &Read::subject) > 0;
  };
  return is_deleted(config, state) ||
         (!reads_state(read) && std::ranges::any_of(config.observe, reads_state) &&
          !has_way_out(*config.model, state));
}

Told tell(const ReplyScope& reply) {
  const RequestSpec& spec = reply.spec();
  switch (reply.reply().fate) {
    case Fate::answered:
      return spec.replies == 0 || spec.close ? Told::accepted : tell_answer(spec.telling, reply);
    case Fate::closed:
      return tell_close(spec.telling, reply);
    case Fate::timed_out:
      return spec.awaits_push ? tell_answer(spec.telling, reply) : Told::unknown;
    case Fate::malformed:
      return Told::unmatched;
    default:
      return Told::unknown;
  }
}

}  // namespace misstep
