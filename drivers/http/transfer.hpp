#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "../common/alarm.hpp"
#include "../common/delivery.hpp"
#include "cookies.hpp"
#include "diversion.hpp"
#include "failure.hpp"
#include "handle.hpp"
#include "multi.hpp"
#include "reply_reader.hpp"

namespace misstep::drivers {

// Carries one HTTP request at a time from its start to its completion, and is then used again.
class Transfer final : public Multi::Client, public std::enable_shared_from_this<Transfer> {
 public:
  // What the transfers of one driver have in common.
  struct Shared {
    Endpoint endpoint;
    Multi multi;
    CookieJars cookies;
    std::vector<Transfer*> idle;
  };

  // It uses the idle connections in that libcurl share, and leaves its own there.
  Transfer(Shared& shared, CURLSH* connections);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer();

  void start(const Request& request, Delivery delivery, Driver::Completion done);

 private:
  // Each phase says what the alarm is set for. libcurl's callbacks may not call libcurl, so they leave their
  // work to the alarm as well.
  enum class Phase {
    idle,
    connecting,      // the timeout
    first_part_out,  // at once
    paused,          // the end of the delay; a held request waits for its release instead
    abandoning,      // the end of the delay
    awaiting,        // the timeout, or a look at a reply that overtook the body
    ended_early,     // at once
  };

  bool is_streamed() const;  // whether the body comes from the read callback
  void make_handle();
  void enter(Phase phase, Duration alarm_delay);
  void on_alarm();

  bool on_connected(int local_port, const char* peer_address, int peer_port);
  std::size_t on_body_wanted(std::span<char> room);
  bool on_header_line(std::string_view line);
  void ended(CURLcode result) override;
  void fell_quiet(curl_socket_t socket) override;

  void await_reply();
  bool may_be_overtaken() const;  // by a reply that has begun while the body is sent
  void check_on_reply();
  void end_early();
  void pause();
  void resume();
  void stop_sending();
  void abandon();
  void fail(Failure failure);
  void finish();
  void keep_cookies();

  Shared& shared_;
  CURLSH* connections_;
  Alarm alarm_;
  std::optional<Handle> handle_;
  bool is_spoilt_ = false;  // the handle must not serve again
  std::uint64_t finished_count_ = 0;

  const Request* request_ = nullptr;
  Delivery delivery_;
  Driver::Completion done_;
  Phase phase_ = Phase::idle;
  ReplyReader reader_;
  bool began_to_send_ = false;
  std::size_t body_given_ = 0;
  std::size_t body_allowed_ = 0;
  Instant last_progress_;
  SocketId socket_;  // known only where the delivery is not `whole`
  std::optional<Diversion> diversion_;
};

}  // namespace misstep::drivers
