#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../common/delivery.hpp"
#include "../common/system.hpp"
#include "connection.hpp"
#include "misstep/drivers/drivers.hpp"

namespace misstep {
namespace drivers {
namespace {

class SocketDriver final : public DeliveringDriver {
 public:
  SocketDriver(boost::asio::io_context& context, const Endpoint& endpoint) : route_(context, endpoint) {}

  bool is_open(const Channel& channel) override { return connection(channel).promise_open(); }
  void end_session(SessionId session) override { sessions_.erase(session); }

 private:
  struct Lane {
    unsigned number = 0;
    std::shared_ptr<Connection> connection;
  };

  void deliver(const Request& request, Delivery delivery, Completion done) override {
    connection(request.channel).start(request, std::move(delivery), std::move(done));
  }

  Connection& connection(const Channel& channel) {
    std::vector<Lane>& lanes = sessions_[channel.session];
    for (const Lane& lane : lanes) {
      if (lane.number == channel.lane) return *lane.connection;
    }
    lanes.push_back({channel.lane, std::make_shared<Connection>(route_, patterns_)});
    return *lanes.back().connection;
  }

  Route route_;
  Patterns patterns_;
  std::unordered_map<SessionId, std::vector<Lane>> sessions_;
};

}  // namespace
}  // namespace drivers

std::unique_ptr<Driver> make_socket_driver(boost::asio::io_context& context, const Endpoint& endpoint) {
  drivers::allow_many_connections();
  return std::make_unique<drivers::SocketDriver>(context, endpoint);
}

}  // namespace misstep
