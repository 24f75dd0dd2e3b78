#include "orders.hpp"

namespace misstep::shop {
namespace {

constexpr int price = 100;

}  // namespace

Answer Orders::create() {
  return {201, {{"id", orders_.add({})}}};
}

Answer Orders::show(std::int64_t id) {
  const Order* order = orders_.find(id);
  return order != nullptr ? order->shown(200) : not_found();
}

void Orders::act(std::int64_t id, std::string_view action, const Exchange& exchange) {
  Order* order = orders_.find(id);
  if (order == nullptr) return exchange.answer(not_found());
  if (action == "ship") return exchange.answer(ship(*order));
  if (action == "deliver") return exchange.answer(deliver(*order));
  if (action == "cancel") return exchange.answer(cancel(*order));
  if (action == "pay") {
    if (order->state != "created") return exchange.answer(order->shown(409));
    return exchange.call_provider(
        [this, id, &exchange] { exchange.answer(book_payment(id, exchange.client_has_left())); });
  }
  if (action == "refund") {
    if (!order->is_refundable()) return exchange.answer(order->shown(409));
    return exchange.call_provider([this, id, &exchange] { exchange.answer(book_refund(id)); });
  }
  exchange.answer(not_found());
}

Answer Orders::ship(Order& order) {
  if (order.state != "paid") return order.shown(409);
  order.state = "shipped";
  return order.shown(200);
}

Answer Orders::deliver(Order& order) {
  if (order.state != "shipped") return order.shown(409);
  order.state = "delivered";
  return order.shown(200);
}

Answer Orders::cancel(Order& order) {
  if (order.state != "created" && order.state != "paid") return order.shown(409);
  order = {.state = "cancelled", .charged = 0};
  return order.shown(200);
}

Answer Orders::book_payment(std::int64_t id, bool client_has_left) {
  Order* order = orders_.find(id);
  if (order == nullptr) return not_found();
  if (order->state != "created") return order->shown(409);
  order->charged += price;
  // Planted fault: the handler is cancelled with its request, after the charge and before the order is saved.
  if (faulty_ && client_has_left) return order->shown(499);
  order->state = "paid";
  return order->shown(200);
}

Answer Orders::book_refund(std::int64_t id) {
  Order* order = orders_.find(id);
  if (order == nullptr) return not_found();
  // Planted fault: the second look, after the provider's answer, forgets that another refund may have won.
  const bool overlooked = faulty_ && order->state == "refunded";
  if (!order->is_refundable() && !overlooked) return order->shown(409);
  order->charged -= price;
  order->state = "refunded";
  return order->shown(200);
}

}  // namespace misstep::shop
