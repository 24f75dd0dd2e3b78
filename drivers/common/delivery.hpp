#pragma once

#include <functional>
#include <utility>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// How a request's bytes are to leave.
struct Delivery {
  enum class Kind { whole, held, half_sent, abandoned, stalled };

  Kind kind = Kind::whole;
  Duration delay{};
  bool reset = false;
  std::function<void(Driver::Release)> ready;  // of a held request

  bool in_two_parts() const { return kind != Kind::whole && kind != Kind::abandoned; }
};

// A driver with control over single bytes, to which the three ways of sending are one.
class DeliveringDriver : public Driver {
 public:
  void send(const Request& request, Completion done) final { deliver(request, {}, std::move(done)); }

  void send_held(const Request& request, const std::function<void(Release)>& ready, Completion done) final {
    deliver(request, {.kind = Delivery::Kind::held, .ready = ready}, std::move(done));
  }

  void send_broken(const Request& request, const Break& how, Completion done) final {
    const auto kind = how.kind == Break::Kind::half_sent   ? Delivery::Kind::half_sent
                      : how.kind == Break::Kind::abandoned ? Delivery::Kind::abandoned
                                                           : Delivery::Kind::stalled;
    deliver(request, {.kind = kind, .delay = how.delay, .reset = how.reset}, std::move(done));
  }

 private:
  virtual void deliver(const Request& request, Delivery delivery, Completion done) = 0;
};

}  // namespace misstep::drivers
