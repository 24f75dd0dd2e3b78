#pragma once

#include <memory>
#include <span>

#include <boost/asio/io_context.hpp>
#include <curl/curl.h>

#include "../common/alarm.hpp"
#include "sockets.hpp"

namespace misstep::drivers {

// Runs libcurl's multi-socket interface on the Asio loop.
class Multi {
 public:
  // The owner of an easy handle.
  class Client {
   public:
    virtual void ended(CURLcode result) = 0;
    // libcurl waits for nothing on this socket of the handle. This is called from inside libcurl.
    virtual void fell_quiet(curl_socket_t socket) = 0;

   protected:
    ~Client() = default;
  };

  explicit Multi(boost::asio::io_context& context);

  // Once for each handle, before it is first added.
  void adopt(CURL* handle, Client& client);
  void add(CURL* handle) { curl_multi_add_handle(multi_.get(), handle); }
  void remove(CURL* handle) { curl_multi_remove_handle(multi_.get(), handle); }

  boost::asio::io_context& context() { return context_; }
  Sockets& sockets() { return sockets_; }

 private:
  static int on_socket(CURL* handle, curl_socket_t socket, int what, void* multi, void* /*unused*/);
  static int on_timer(CURLM* /*unused*/, long milliseconds, void* multi);

  void work(std::span<const epoll_event> ready);
  void work_soon();
  void act(curl_socket_t socket, int events);
  void report_ended();

  boost::asio::io_context& context_;
  Sockets sockets_;
  Alarm alarm_;
  bool due_ = false;        // libcurl has something to do that waits for no socket
  bool will_work_ = false;  // `work` is running, or is posted
  std::shared_ptr<Multi*> self_ = std::make_shared<Multi*>(this);  // handlers hold it weakly
  // Last, because its end closes the sockets.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
};

}  // namespace misstep::drivers
