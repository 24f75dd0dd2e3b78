#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "handler.hpp"

namespace misstep::shop {

// What a handler needs of the server while it works on one request.
struct Exchange {
  // Runs `next` once the payment provider has answered. Other requests are served meanwhile.
  std::function<void(std::function<void()> next)> call_provider;
  std::function<bool()> client_has_left;
  std::function<void(Answer)> answer;
};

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
