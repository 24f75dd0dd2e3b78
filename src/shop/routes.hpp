#pragma once

#include <string_view>

#include "accounts.hpp"
#include "orders.hpp"

namespace misstep::shop {

// Hands each request to its handler.
class Routes {
 public:
  explicit Routes(bool faulty) : orders_(faulty), accounts_(faulty) {}

  void serve(std::string_view method, std::string_view target, const Exchange& exchange);

 private:
  Orders orders_;
  Accounts accounts_;
};

}  // namespace misstep::shop
