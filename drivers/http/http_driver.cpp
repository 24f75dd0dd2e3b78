#include <memory>
#include <utility>
#include <vector>

#include "../common/delivery.hpp"
#include "../common/system.hpp"
#include "misstep/drivers/drivers.hpp"
#include "transfer.hpp"

namespace misstep {
namespace drivers {
namespace {

class HttpDriver final : public DeliveringDriver {
 public:
  HttpDriver(boost::asio::io_context& context, const Endpoint& endpoint)
      : shared_{.endpoint = endpoint, .multi = Multi(context)} {}

  void end_session(SessionId session) override { shared_.cookies.forget(session); }

 private:
  void deliver(const Request& request, Delivery delivery, Completion done) override {
    if (shared_.idle.empty()) {
      shared_.idle.push_back(transfers_.emplace_back(std::make_shared<Transfer>(shared_)).get());
    }
    Transfer* transfer = shared_.idle.back();
    shared_.idle.pop_back();
    transfer->start(request, std::move(delivery), std::move(done));
  }

  Transfer::Shared shared_;
  std::vector<std::shared_ptr<Transfer>> transfers_;
};

}  // namespace
}  // namespace drivers

std::unique_ptr<Driver> make_http_driver(boost::asio::io_context& context, const Endpoint& endpoint) {
  drivers::require_tls_files(endpoint.tls);
  drivers::allow_many_connections();
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return std::make_unique<drivers::HttpDriver>(context, endpoint);
}

}  // namespace misstep
