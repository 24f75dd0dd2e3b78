#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "../common/alarm.hpp"
#include "child.hpp"
#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// The requests that wait for a program, each under a number and with its timeout.
class Calls {
 public:
  struct Call {
    Reply reply;  // as it will be given when the alarm rings, unless it is changed
    Driver::Completion done;
    std::unique_ptr<Alarm> alarm;
    std::shared_ptr<Child> child;  // one that runs for this call alone, and is killed if it outlasts it
  };

  explicit Calls(boost::asio::io_context& context) : context_(context) {}
  Calls(const Calls&) = delete;
  Calls& operator=(const Calls&) = delete;
  ~Calls();

  std::int64_t open(Duration timeout, Driver::Completion done);
  bool was_opened(std::int64_t id) const { return id > 0 && id <= opened_; }
  Call* find(std::int64_t id);  // null once it has ended

  void answer(std::int64_t id);
  // The completion is called from the loop, so this may be called from inside `send`.
  void fail(std::int64_t id, Fate fate, std::string problem, Headers headers = {});
  void fail_all(Fate fate, const std::string& problem, const Headers& headers);

 private:
  void end(std::int64_t id);

  boost::asio::io_context& context_;
  std::map<std::int64_t, Call> calls_;
  std::int64_t opened_ = 0;
};

}  // namespace misstep::drivers
