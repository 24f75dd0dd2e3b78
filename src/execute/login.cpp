#include <boost/scope_exit.hpp>
#include <spdlog/spdlog.h>

#include "conversation.hpp"

namespace misstep {

Task<std::string> Conversation::log_in(Surroundings& surroundings, std::uint64_t generation, Stop& stop) {
  Login& login = surroundings.login;
  if (login.under_way) {
    while (login.under_way) co_await login.ended.wait();
    co_return login.generation > generation ? "" : "logging in failed";
  }
  if (login.generation > generation) co_return "";

  login.under_way = true;
  BOOST_SCOPE_EXIT_ALL(&) {
    login.under_way = false;
    login.ended.notify();
  };
  const Identity identity = surroundings.fresh_identity();
  std::vector<Exchange> evidence;
  const Errand errand{.role = Role::login,
                      .context = {.config = &surroundings.config,
                                  .login = &login.kept,
                                  .sequence = &identity,
                                  .nonce = surroundings.fresh_nonce()},
                      .keeps = &login.kept,
                      .stop = &stop,
                      .evidence = &evidence};
  Conversation conversation(surroundings, true);
  const Answer answer = co_await conversation.ask(surroundings.config.login, errand);
  if (answer.is(Told::accepted)) {
    ++login.generation;
    login.renewed_at = surroundings.loop.now();
    spdlog::debug("logged in");
    co_return "";
  }
  const bool turned_down =
      answer.told == Told::refused || answer.told == Told::expired || answer.told == Told::unmatched;
  // There is no evidence where the connection could not be opened.
  if (turned_down && login.generation == 0 && !evidence.empty())
    throw never_accepted(surroundings, answer, evidence.back());
  co_return fmt::format("logging in failed: {}",
                        answer.problem.empty() ? to_text(answer.told) : answer.problem);
}

}  // namespace misstep
