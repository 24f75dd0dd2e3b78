#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <sys/types.h>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// A program that we started. It has a process group of its own, so that Ctrl-C leaves it running while
// entities are cleaned up, and so that `kill` reaches what it started in turn.
class Child : public std::enable_shared_from_this<Child> {
 public:
  struct Listener {
    std::function<void(std::string_view)> on_output;
    // After all that it wrote. A death by signal is 128 and the signal's number, as in a shell.
    std::function<void(int status)> on_exit;
  };

  // Throws std::system_error where it cannot be started.
  static std::shared_ptr<Child> start(boost::asio::io_context& context, std::vector<std::string> command,
                                      const std::string& folder, Listener listener);

  Child(boost::asio::io_context& context, Listener listener);

  void write(std::string_view bytes);
  std::size_t unwritten_bytes() const { return writing_.size() + queued_.size(); }
  void close_input();

  // The end of what it wrote to standard error, as the header "stderr", unless that is blank.
  Headers last_errors() const;

  // Gives it `grace` to end by itself, which blocks, and then kills it. The listener hears no more.
  void kill(Duration grace = {});

 private:
  using Pipe = boost::asio::posix::stream_descriptor;

  void spawn(std::vector<std::string> command, const std::string& folder);
  void write_queued();
  void watch(Pipe& pipe);
  std::size_t read_some(Pipe& pipe);
  void on_exit();
  int reap();

  Listener listener_;
  bool is_heard_ = true;
  pid_t id_ = 0;  // 0 once it is reaped
  Pipe input_;
  Pipe its_input_;  // while we hold the reading end too, writing raises no SIGPIPE
  Pipe output_;
  Pipe errors_;
  Pipe exit_;
  std::string writing_;
  std::string queued_;
  std::string last_errors_;
};

}  // namespace misstep::drivers
