#pragma once

#include <functional>
#include <memory>

#include "misstep/core/loop.hpp"

namespace boost::asio {
class io_context;
}

namespace misstep {

// The loop of a real run: the steady clock, and the Asio context on which the drivers work.
class AsioLoop final : public Loop {
 public:
  AsioLoop();
  ~AsioLoop() override;

  Instant now() const override { return steady_now(); }
  boost::asio::io_context& context();

  // Calls `handler` at the first SIGINT or SIGTERM. A second one ends the program at once.
  void on_interrupt(std::function<void()> handler);

 private:
  struct Parts;

  void turn() override;

  std::unique_ptr<Parts> parts_;
};

}  // namespace misstep
