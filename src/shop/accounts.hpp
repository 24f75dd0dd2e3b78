#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "handler.hpp"
#include "misstep/core/time.hpp"

namespace misstep::shop {

// Three wrong passwords in a row lock an account for 30 minutes.
class Accounts {
 public:
  explicit Accounts(bool faulty) : faulty_(faulty) {}

  Answer create(bool lock_expires);
  Answer show(std::int64_t id);
  Answer remove(std::int64_t id) { return accounts_.remove(id); }
  Answer act(std::int64_t id, std::string_view action);

 private:
  struct Account {
    bool lock_expires = true;
    bool is_logged_in = false;
    int failures = 0;
    Instant last_failure;

    bool is_locked() const { return failures == 3; }
    std::string state() const;
    Answer says(int status, const char* message) const;
  };

  Account* find(std::int64_t id);
  Answer log_in(Account& account, bool password_is_right) const;
  Answer log_out(Account& account) const;

  bool faulty_;
  Table<Account> accounts_;
};

}  // namespace misstep::shop
