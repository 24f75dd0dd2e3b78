#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "handler.hpp"

namespace misstep::shop {

class Orders {
 public:
  explicit Orders(bool faulty) : faulty_(faulty) {}

  Answer create();
  Answer show(std::int64_t id);
  Answer remove(std::int64_t id) { return orders_.remove(id); }
  // The exchange lasts until it is answered.
  void act(std::int64_t id, std::string_view action, const Exchange& exchange);

 private:
  struct Order {
    std::string state = "created";
    int charged = 0;

    bool is_refundable() const { return state == "paid" || state == "delivered"; }
    Answer shown(int status) const { return {status, {{"state", state}, {"charged", charged}}}; }
  };

  static Answer ship(Order& order);
  static Answer deliver(Order& order);
  static Answer cancel(Order& order);
  Answer book_payment(std::int64_t id, bool client_has_left);
  Answer book_refund(std::int64_t id);

  bool faulty_;
  Table<Order> orders_;
};

}  // namespace misstep::shop
