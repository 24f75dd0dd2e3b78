#include "accounts.hpp"

#include "misstep/shop/shop.hpp"

namespace misstep::shop {

std::string Accounts::Account::state() const {
  if (is_logged_in) return "logged in";
  if (is_locked()) return "locked";
  return failures == 0 ? "ready" : failures == 1 ? "1 failure" : "2 failures";
}

Answer Accounts::Account::says(int status, const char* message) const {
  return {status, {{"message", message}, {"state", state()}}};
}

Answer Accounts::create(bool lock_expires) {
  return {201, {{"id", accounts_.add({.lock_expires = lock_expires})}}};
}

Answer Accounts::show(std::int64_t id) {
  const Account* account = find(id);
  if (account == nullptr) return not_found();
  return {200, {{"state", account->state()}}};
}

Answer Accounts::act(std::int64_t id, std::string_view action) {
  Account* account = find(id);
  if (account == nullptr) return not_found();
  if (action == "correct" || action == "wrong") return log_in(*account, action == "correct");
  if (action == "log%20out") return log_out(*account);
  return not_found();
}

// A lock is lifted when the account is next looked at, so a busy machine cannot make it late.
Accounts::Account* Accounts::find(std::int64_t id) {
  // Planted fault: the lock lasts half as long as it should.
  const Duration lock_time = std::chrono::minutes(faulty_ ? 15 : 30);
  Account* account = accounts_.find(id);
  if (account != nullptr && account->is_locked() && account->lock_expires &&
      steady_now() >= account->last_failure + lock_time / Shop::clock_speed) {
    account->failures = 0;
  }
  return account;
}

Answer Accounts::log_in(Account& account, bool password_is_right) const {
  if (account.is_logged_in) return account.says(409, "already logged in");
  // Planted fault: only a wrong password is checked against the lock.
  const bool skips_the_lock = faulty_ && password_is_right;
  if (account.is_locked() && !skips_the_lock) return account.says(403, "account locked");
  if (password_is_right) {
    account.is_logged_in = true;
    account.failures = 0;
    return account.says(200, "welcome");
  }
  ++account.failures;
  account.last_failure = steady_now();
  return account.says(200, account.is_locked() ? "locked for 30 minutes" : "try again");
}

Answer Accounts::log_out(Account& account) const {
  // Planted fault: a locked account counts as having a session, and logging out clears its failures.
  const bool has_session = account.is_logged_in || (faulty_ && account.is_locked());
  if (!has_session) return account.says(409, "not logged in");
  account.is_logged_in = false;
  account.failures = 0;
  return account.says(200, "goodbye");
}

}  // namespace misstep::shop
