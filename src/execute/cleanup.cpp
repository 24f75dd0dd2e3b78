#include "cleanup.hpp"

#include <spdlog/spdlog.h>

namespace misstep {
namespace {

// Removing is safe to repeat, so a lost reply is asked for again, and an outage is waited out.
Task<bool> remove_with(Surroundings& shared, Conversation& conversation, const RequestSpec& spec,
                       const Errand& errand) {
  using namespace std::chrono_literals;
  constexpr int most_losses = 6;
  Duration pause = 25ms;
  for (int losses = 0; losses < most_losses; pause = std::min<Duration>(pause * 2, 1s)) {
    const Answer answer = co_await conversation.ask({&spec, 1}, errand);
    if (answer.snag == Answer::Snag::none && answer.told != Told::unknown) {
      const bool already_gone = answer.told == Told::refused && (losses > 0 || answer.says_gone());
      if (errand.role == Role::cleanup) {
        shared.cleanups.has_worked = shared.cleanups.has_worked || answer.told == Told::accepted;
        shared.cleanups.told_gone += already_gone ? 1 : 0;
      }
      if (answer.told == Told::accepted || already_gone) co_return true;
      spdlog::debug("{} was told as {}, status {}", to_text(errand.role), to_text(answer.told),
                    answer.status);
      co_return false;
    }
    if (answer.fate == Fate::unusable || answer.snag == Answer::Snag::stuck) break;
    if (answer.fate != Fate::not_sent) ++losses;
    if (!co_await shared.patience.sleep_until(shared.loop.now() + pause)) break;
  }
  co_return false;
}

Task<bool> remove_all(Surroundings& shared, Conversation& conversation, Role role, Belongings& belongings,
                      Identity* entity) {
  Identity& owner = entity != nullptr ? *entity : belongings.sequence;
  const Errand errand{.role = role,
                      .context = {.config = &shared.config,
                                  .login = &shared.login.kept,
                                  .sequence = &belongings.sequence,
                                  .entity = entity,
                                  .nonce = shared.fresh_nonce()},
                      .keeps = &owner.kept,
                      .stop = &shared.patience,
                      .belongings = &belongings};
  bool gone = true;
  for (const RequestSpec& spec : role == Role::cleanup ? shared.config.cleanup : shared.config.teardown) {
    try {
      if (!co_await remove_with(shared, conversation, spec, errand)) gone = false;
    } catch (const Unsendable&) {
      continue;  // what it would remove was never made
    } catch (const InputError& error) {
      spdlog::debug("{}", error.what());
      gone = false;
    }
  }
  co_return gone;
}

}  // namespace

Task<bool> clean_up_after(Surroundings& surroundings, Conversation& conversation, Belongings& belongings) {
  bool gone = true;
  for (Identity& entity : belongings.entities) {
    if (!co_await remove_all(surroundings, conversation, Role::cleanup, belongings, &entity)) gone = false;
  }
  if (!co_await remove_all(surroundings, conversation, Role::teardown, belongings, nullptr)) gone = false;
  co_return gone;
}

}  // namespace misstep
