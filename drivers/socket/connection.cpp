#include "connection.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include <fmt/core.h>

#include "../common/problems.hpp"

namespace misstep::drivers {
namespace {

std::size_t first_part_of(std::string_view bytes, const Frame& frame, Delivery::Kind kind) {
  switch (kind) {
    case Delivery::Kind::held:
      // The whole line break, because some servers act on a carriage return.
      return std::min(bytes.size() - 1, without_line_break(bytes, frame).size());
    case Delivery::Kind::half_sent: {
      // A server may take the close for the end of the line. "DEL t12" must not become "DEL t1", nor
      // "lockdown" "lock".
      const std::size_t half = std::min(bytes.find_first_of(" \t\r\n"), bytes.size()) / 2;
      return std::isalpha(static_cast<unsigned char>(bytes.front())) != 0 ? std::min<std::size_t>(half, 1)
                                                                          : half;
    }
    case Delivery::Kind::stalled:
      return bytes.size() / 2;
    default:
      return bytes.size();
  }
}

}  // namespace

Connection::Connection(Route& route, Patterns& patterns)
    : route_(route), patterns_(patterns), alarm_(route.context, [this] { on_alarm(); }) {}

void Connection::start(const Request& request, Delivery delivery, Driver::Completion done) {
  request_ = &request;
  delivery_ = std::move(delivery);
  done_ = std::move(done);
  frames_left_ = request.close ? 0 : request.replies;
  reply_.sent = steady_now();
  bytes_.clear();
  const bool was_promised = std::exchange(is_promised_, false);

  if (request.close) return enter(Phase::closing, {});
  if (!awaits_push() && !append_framed(bytes_, request.body, *request.frame)) {
    return settle(Fate::unusable, "the request is too long for the length prefix of its `frame`");
  }
  if (stream_ || (inbox_ && awaits_push())) return transmit();
  drop();
  if (was_promised) return settle(Fate::not_sent, "the target closed the connection while it was idle");
  inbox_.emplace(patterns_, route_.endpoint.reads_pushed);
  stream_ = std::make_shared<Stream>(route_, *this);
  enter(Phase::connecting, request.timeout);
  stream_->connect();
}

bool Connection::promise_open() {
  is_promised_ = inbox_.has_value();
  return is_promised_;
}

void Connection::on_connected() {
  // A pushed message may answer the connection itself, so its request counts from before that.
  if (!awaits_push()) reply_.sent = steady_now();
  transmit();
}

void Connection::transmit() {
  if (awaits_push()) return enter(Phase::collecting, {});
  inbox_->mark_request();
  first_part_ = first_part_of(bytes_, *request_->frame, delivery_.kind);
  phase_ = delivery_.in_two_parts() ? Phase::writing_first_part : Phase::writing;
  alarm_.set(reply_.sent + request_->timeout);
  stream_->write(std::string_view(bytes_).substr(0, first_part_));
}

void Connection::on_written() {
  if (phase_ == Phase::writing_first_part) return pause();
  if (delivery_.kind == Delivery::Kind::abandoned) {
    enter(Phase::abandoning, delivery_.delay);
    if (request_->replies == 0) return;
  } else {
    enter(Phase::awaiting, request_->timeout);
  }
  collect();
}

void Connection::on_bytes(std::string_view bytes) {
  inbox_->add(bytes);
  if (!is_listening()) {
    if (holds_stray_bytes()) drop();
    return;
  }
  // While the last bytes are being written, a reply waits for `on_written`, so that the stream can be kept.
  if (phase_ != Phase::writing && frames_left_ > 0) return collect();
  if (inbox_->size() > most_reply_bytes) fail(Fate::malformed, too_large_problem());
}

void Connection::on_lost(const Stream::Loss& loss) {
  stream_.reset();
  if (!is_listening()) {
    if (inbox_->size() == 0) drop();
    return;
  }
  if (loss.is_about_certificates) return fail(Fate::unusable, loss.problem);
  if (phase_ == Phase::connecting) return fail(Fate::not_sent, loss.problem);
  if (frames_left_ == 0) return fail(Fate::closed, loss.problem);
  collect();
}

void Connection::on_alarm() {
  switch (phase_) {
    case Phase::idle:
      return;
    case Phase::closing:
      if (delivery_.ready) return pause();
      drop();
      return finish();
    case Phase::settled:
      return finish();
    case Phase::connecting:
      return fail(Fate::not_sent, no_connection_problem(request_->timeout));
    case Phase::paused:
      if (delivery_.kind == Delivery::Kind::stalled) return resume();
      [[fallthrough]];
    case Phase::abandoning:
      return fail(Fate::broken_off, std::string(broken_off_problem));
    case Phase::collecting:
      if (delivery_.ready) return pause();
      enter(Phase::awaiting, request_->timeout);
      return collect();
    case Phase::writing_first_part:
    case Phase::writing:
    case Phase::awaiting:
      return time_out();
  }
}

bool Connection::is_listening() const {
  return phase_ != Phase::idle && phase_ != Phase::settled && !request_->close;
}

// FTP's 1yz promises another reply (RFC 959, 4.2). A config can ask for that one itself, with `replies` or as
// a pushed message, and must do so where it makes the data connection in between.
bool Connection::awaits_final_reply() const {
  return frames_left_ == 1 && !route_.endpoint.reads_pushed;
}

bool Connection::holds_stray_bytes() const {
  return inbox_->size() > (route_.endpoint.reads_pushed ? most_reply_bytes : 0);
}

void Connection::enter(Phase phase, Duration alarm_delay) {
  phase_ = phase;
  alarm_.set_in(alarm_delay);
}

void Connection::settle(Fate fate, std::string problem) {
  reply_.fate = fate;
  reply_.problem = std::move(problem);
  enter(Phase::settled, {});
}

void Connection::pause() {
  if (delivery_.kind != Delivery::Kind::held) return enter(Phase::paused, delivery_.delay);
  phase_ = Phase::paused;
  alarm_.clear();
  std::exchange(delivery_.ready, {})([alive = weak_from_this(), count = finished_count_] {
    const auto self = alive.lock();
    if (self && self->finished_count_ == count && self->phase_ == Phase::paused) self->resume();
  });
}

void Connection::resume() {
  if (request_->close) return enter(Phase::closing, {});
  if (awaits_push()) return enter(Phase::collecting, {});
  enter(Phase::writing, request_->timeout);
  stream_->write(std::string_view(bytes_).substr(first_part_));
}

// Moves whole frames into the reply, and ends the request if that was all, or if no more can come.
void Connection::collect() {
  const Frame& frame = *request_->frame;
  try {
    while (frames_left_ > 0) {
      const auto bytes = awaits_push() ? inbox_->take_pushed(frame) : inbox_->take_reply(frame);
      if (!bytes) break;
      reply_.status = status_of(*bytes, frame);
      if (reply_.status / 100 == 1 && awaits_final_reply()) continue;
      --frames_left_;
      reply_.body += content_of(*bytes, frame);
      if (reply_.body.size() > most_reply_bytes) throw BadFrame(too_large_problem());
    }
  } catch (const BadFrame& bad) {
    return fail(Fate::malformed, bad.what());
  }
  if (frames_left_ > 0) {
    if (!stream_) fail(Fate::closed, std::string(closed_problem));
    return;
  }
  reply_.body.resize(without_line_break(reply_.body, frame).size());
  const bool is_whole = awaits_push() || phase_ == Phase::awaiting || phase_ == Phase::abandoning;
  if (!is_whole || holds_stray_bytes() || (!stream_ && inbox_->size() == 0)) drop();
  finish();
}

void Connection::time_out() {
  std::string problem = no_reply_problem(request_->timeout);
  const std::size_t received = reply_.body.size() + inbox_->unread().size();
  if (received > 0) problem += fmt::format(": {} bytes came; do `frame` and `replies` fit them?", received);
  // A pushed message that comes late is only the next one, so silence does not cost a subscription.
  if (awaits_push() && route_.endpoint.reads_pushed && received == 0) {
    return settle(Fate::timed_out, std::move(problem));
  }
  fail(Fate::timed_out, std::move(problem));
}

void Connection::fail(Fate fate, std::string problem) {
  reply_.fate = fate;
  reply_.status = 0;
  reply_.problem = std::move(problem);
  reply_.body += inbox_->unread();
  drop(delivery_.reset);
  finish();
}

// The completion may end the session, and this connection with it.
void Connection::finish() {
  phase_ = Phase::idle;
  alarm_.clear();
  ++finished_count_;
  reply_.received = steady_now();
  std::exchange(done_, {})(std::exchange(reply_, {}));
}

void Connection::drop(bool reset) {
  if (stream_) std::exchange(stream_, {})->close(reset);
  inbox_.reset();
}

}  // namespace misstep::drivers
