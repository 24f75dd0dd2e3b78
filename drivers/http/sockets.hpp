#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <curl/curl.h>
#include <sys/epoll.h>

namespace misstep::drivers {

// One of libcurl's connections. The serial tells it from a later one that has the same descriptor.
struct SocketId {
  int descriptor = -1;
  std::uint64_t serial = 0;
};

// Opens, watches and closes libcurl's sockets.
//
// libcurl asks to watch a socket and to stop watching it once in every request, and each Asio wait is a
// system call. So the sockets stay in an epoll set of their own for as long as they are quiet, and Asio
// waits only for that set.
class Sockets {
 public:
  using Listener = std::function<void(std::span<const epoll_event>)>;

  Sockets(boost::asio::io_context& context, Listener listener);

  int open(const curl_sockaddr& address);
  void close(int descriptor);
  void watch(int descriptor, int curl_poll);

  std::optional<SocketId> find(int local_port, std::string_view peer_address, int peer_port);
  bool is_open(SocketId socket) const;

  // Makes the socket's descriptor lead to what `other` leads to.
  void redirect(SocketId socket, int other);

 private:
  struct Entry {
    std::uint64_t serial = 0;  // 0 where libcurl made the descriptor itself, and closes it unannounced
    std::uint32_t wanted = 0;
    std::uint32_t watched = 0;
    int local_port = 0;  // 0 until it is asked for
  };

  Entry& entry(int descriptor);
  void set_watched(int descriptor, std::uint32_t events);
  void wait();
  void report_ready();

  boost::asio::posix::stream_descriptor set_;
  Listener listener_;
  std::vector<Entry> entries_;  // by descriptor
  std::uint64_t opened_ = 0;
  std::shared_ptr<Sockets*> self_ = std::make_shared<Sockets*>(this);  // handlers hold it weakly
};

}  // namespace misstep::drivers
