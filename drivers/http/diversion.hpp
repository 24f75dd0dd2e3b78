#pragma once

#include <functional>
#include <memory>
#include <string>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "sockets.hpp"

namespace misstep::drivers {

// Holds back the end of a request that has no body.
//
// libcurl can pause a body, but writes the headers in one piece. So for as long as a diversion lasts,
// libcurl's descriptor leads into a socket pair, and we pass on what it wrote there at our own pace.
// The connection stays libcurl's own, with its TLS session, its proxy and its place in the pool.
class Diversion {
 public:
  // Throws boost::system::system_error where no descriptor is left.
  Diversion(boost::asio::io_context& context, Sockets& sockets, SocketId socket);
  Diversion(const Diversion&) = delete;
  Diversion& operator=(const Diversion&) = delete;
  ~Diversion();

  // Passes on all but the blank line that ends the headers. Calls `heard` if the target then speaks or
  // closes.
  void pass_plain_start(std::function<void()> heard);
  // A TLS record is of no use until it is whole, so the target has nothing to answer.
  void pass_encrypted_start();
  void pass_rest();

 private:
  void collect();
  void pass(std::size_t count);

  Sockets& sockets_;
  SocketId socket_;
  boost::asio::posix::stream_descriptor target_;
  boost::asio::posix::stream_descriptor tap_;
  std::string held_;
  std::shared_ptr<std::function<void()>> heard_;  // the handler holds it weakly
};

}  // namespace misstep::drivers
