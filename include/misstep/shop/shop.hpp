#pragma once

#include <cstdint>
#include <memory>

namespace misstep {

// The demo's target: a small HTTP service on 127.0.0.1, which serves on a thread of its own while it exists.
//
//   POST /orders      POST /orders/ID/{pay,cancel,ship,deliver,refund}    GET and DELETE /orders/ID
//   POST /accounts    POST /accounts/ID/{correct,wrong,log out}           GET and DELETE /accounts/ID
//
// `POST /accounts?timer=off` makes an account whose lock never expires.
class Shop {
 public:
  enum class Condition { faulty, mended };

  // The shop's timers run this many times faster than those of its models.
  static constexpr int clock_speed = 1800;

  // Port 0 is any free one. Throws InputError where it cannot listen.
  explicit Shop(std::uint16_t port = 0, Condition condition = Condition::faulty);
  Shop(const Shop&) = delete;
  Shop& operator=(const Shop&) = delete;
  ~Shop();

  std::uint16_t port() const;

 private:
  class Server;

  std::unique_ptr<Server> server_;
};

}  // namespace misstep
