#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "../common/alarm.hpp"
#include "../common/delivery.hpp"
#include "inbox.hpp"
#include "stream.hpp"

namespace misstep::drivers {

// One channel of the socket driver: a request at a time, on a stream that is made anew whenever one reply
// could be taken for another's.
class Connection final : public Stream::Listener, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Route& route, Patterns& patterns);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { drop(); }

  void start(const Request& request, Delivery delivery, Driver::Completion done);

  // Once it has said yes, the next request is never sent on a new stream, which would have missed its
  // greeting.
  bool promise_open();

 private:
  // Each phase says what the alarm is set for.
  enum class Phase {
    idle,
    settled,             // at once: the fate is known, but a completion is never called from inside `start`
    closing,             // at once
    connecting,          // the timeout
    writing_first_part,  // the timeout
    paused,              // the end of the delay; a held request waits for its release instead
    writing,             // the timeout
    abandoning,          // the end of the delay
    awaiting,            // the timeout
    collecting,          // at once: what was asked for may be in the inbox already
  };

  void on_connected() override;
  void on_written() override;
  void on_bytes(std::string_view bytes) override;
  void on_lost(const Stream::Loss& loss) override;
  void on_alarm();

  void enter(Phase phase, Duration alarm_delay);
  void settle(Fate fate, std::string problem);
  void transmit();
  void pause();
  void resume();
  void collect();
  void time_out();
  void fail(Fate fate, std::string problem);
  void finish();
  void drop(bool reset = false);

  bool awaits_push() const { return request_->body.empty(); }
  bool is_listening() const;  // whether what the stream does next bears on a request
  bool awaits_final_reply() const;
  bool holds_stray_bytes() const;

  Route& route_;
  Patterns& patterns_;
  Alarm alarm_;
  std::shared_ptr<Stream> stream_;
  std::optional<Inbox> inbox_;  // outlasts a stream that the target closed, while it holds pushed messages
  bool is_promised_ = false;
  std::uint64_t finished_count_ = 0;

  const Request* request_ = nullptr;
  Delivery delivery_;
  Driver::Completion done_;
  Phase phase_ = Phase::idle;
  std::string bytes_;
  std::size_t first_part_ = 0;
  int frames_left_ = 0;
  Reply reply_;
};

}  // namespace misstep::drivers
