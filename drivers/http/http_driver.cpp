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

  void adopt_login(SessionId session) override { shared_.cookies.adopt_login(session); }
  void end_session(SessionId session) override { shared_.cookies.forget(session); }

 private:
  void deliver(const Request& request, Delivery delivery, Completion done) override {
    if (shared_.idle.empty()) add_transfer();
    Transfer* transfer = shared_.idle.back();
    shared_.idle.pop_back();
    transfer->start(request, std::move(delivery), std::move(done));
  }

  // libcurl looks for an idle connection among all that it has, the busy ones too. So that a thousand jobs
  // cost no more for each request than a few, the connections are kept in small groups.
  void add_transfer() {
    constexpr std::size_t transfers_in_a_group = 16;
    if (transfers_.size() % transfers_in_a_group == 0) {
      groups_.emplace_back(curl_share_init(), curl_share_cleanup);
      curl_share_setopt(groups_.back().get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    }
    transfers_.push_back(std::make_shared<Transfer>(shared_, groups_.back().get()));
    shared_.idle.push_back(transfers_.back().get());
  }

  Transfer::Shared shared_;
  std::vector<std::unique_ptr<CURLSH, decltype(&curl_share_cleanup)>> groups_;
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
