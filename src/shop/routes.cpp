#include "routes.hpp"

#include "misstep/core/text.hpp"

namespace misstep::shop {

void Routes::serve(std::string_view method, std::string_view target, const Exchange& exchange) {
  if (method == "POST" && target == "/orders") return exchange.answer(orders_.create());
  if (method == "POST" && target == "/accounts") return exchange.answer(accounts_.create(true));
  if (method == "POST" && target == "/accounts?timer=off") return exchange.answer(accounts_.create(false));

  const bool is_order = target.starts_with("/orders/");
  if (!is_order && !target.starts_with("/accounts/")) return exchange.answer(not_found());
  const auto parts = split(target.substr(1), '/');
  const std::int64_t id = parse_integer(parts.at(1)).value_or(0);
  if (method == "POST" && parts.size() == 3) {
    return is_order ? orders_.act(id, parts[2], exchange) : exchange.answer(accounts_.act(id, parts[2]));
  }
  if (method == "GET" && parts.size() == 2) {
    return exchange.answer(is_order ? orders_.show(id) : accounts_.show(id));
  }
  if (method == "DELETE" && parts.size() == 2) {
    return exchange.answer(is_order ? orders_.remove(id) : accounts_.remove(id));
  }
  exchange.answer(not_found());
}

}  // namespace misstep::shop
