#include "transfer.hpp"

#include <algorithm>
#include <utility>

#include "../common/problems.hpp"
#include "../common/system.hpp"
#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

// A larger body goes through the read callback, where each piece moves the timeout on.
constexpr std::size_t most_body_bytes_in_one_piece = 16'384;

constexpr Duration upload_check_interval = std::chrono::milliseconds(1);

// An upload that stands still for this long after the whole reply is no longer wanted.
constexpr Duration unwanted_upload_delay = std::chrono::milliseconds(100);

constexpr int proxy_wants_credentials = 407;

std::size_t first_part_of_body(std::size_t size, const Delivery& delivery) {
  if (size == 0 || !delivery.in_two_parts()) return size;
  return delivery.kind == Delivery::Kind::held ? size - 1 : size / 2;
}

}  // namespace

Transfer::Transfer(Shared& shared, CURLSH* connections)
    : shared_(shared), connections_(connections), alarm_(shared.multi.context(), [this] { on_alarm(); }) {}

Transfer::~Transfer() {
  diversion_.reset();
  if (std::exchange(phase_, Phase::idle) != Phase::idle) shared_.multi.remove(handle_->get());
}

void Transfer::start(const Request& request, Delivery delivery, Driver::Completion done) {
  request_ = &request;
  delivery_ = std::move(delivery);
  done_ = std::move(done);
  began_to_send_ = false;
  body_given_ = 0;
  body_allowed_ = first_part_of_body(request.body.size(), delivery_);
  socket_ = {};

  if (!handle_) make_handle();
  handle_->prepare(request, is_streamed());
  handle_->load_cookies(shared_.cookies.of(request));
  enter(Phase::connecting, request.timeout);
  reader_.reply().sent = last_progress_;
  shared_.multi.add(handle_->get());
}

bool Transfer::is_streamed() const {
  return delivery_.in_two_parts() || request_->body.size() > most_body_bytes_in_one_piece;
}

void Transfer::make_handle() {
  const curl_prereq_callback connected = [](void* self, char* peer, char* /*local*/, int peer_port,
                                            int port) {
    return static_cast<Transfer*>(self)->on_connected(port, peer, peer_port) ? CURL_PREREQFUNC_OK
                                                                             : CURL_PREREQFUNC_ABORT;
  };
  const curl_read_callback body_wanted = [](char* room, std::size_t size, std::size_t count, void* self) {
    return static_cast<Transfer*>(self)->on_body_wanted({room, size * count});
  };
  const curl_write_callback header = [](char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    return static_cast<Transfer*>(self)->on_header_line({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
  };
  const curl_write_callback body = [](char* bytes, std::size_t /*one*/, std::size_t count, void* reader) {
    return static_cast<ReplyReader*>(reader)->add_body({bytes, count}) ? count : CURL_WRITEFUNC_ERROR;
  };
  Handle& handle = handle_.emplace(shared_.endpoint, connections_);
  shared_.multi.adopt(handle.get(), *this);
  handle.set(CURLOPT_PREREQFUNCTION, connected);
  handle.set(CURLOPT_PREREQDATA, this);
  handle.set(CURLOPT_READFUNCTION, body_wanted);
  handle.set(CURLOPT_READDATA, this);
  handle.set(CURLOPT_HEADERFUNCTION, header);
  handle.set(CURLOPT_HEADERDATA, this);
  handle.set(CURLOPT_WRITEFUNCTION, body);
  handle.set(CURLOPT_WRITEDATA, &reader_);
}

void Transfer::enter(Phase phase, Duration alarm_delay) {
  phase_ = phase;
  last_progress_ = steady_now();
  alarm_.set(last_progress_ + alarm_delay);
}

void Transfer::on_alarm() {
  switch (phase_) {
    case Phase::idle:
      return;
    case Phase::connecting:
      return fail({Fate::not_sent, no_connection_problem(request_->timeout)});
    case Phase::first_part_out:
      return pause();
    case Phase::paused:
      if (delivery_.kind == Delivery::Kind::stalled) return resume();
      return fail({Fate::broken_off, std::string(broken_off_problem)});
    case Phase::abandoning:
      return abandon();
    case Phase::awaiting:
      return check_on_reply();
    case Phase::ended_early:
      return end_early();
  }
}

// When a connection dies before the reply, libcurl makes a new one and sends the request again, whatever its
// method. Refusing the second start is the only way to stop that.
bool Transfer::on_connected(int local_port, const char* peer_address, int peer_port) {
  if (began_to_send_) return false;
  if (delivery_.kind != Delivery::Kind::whole) {
    socket_ = shared_.multi.sockets().find(local_port, peer_address, peer_port).value_or(SocketId{});
  }
  if (delivery_.in_two_parts() && request_->body.empty()) {
    try {
      diversion_.emplace(shared_.multi.context(), shared_.multi.sockets(), socket_);
    } catch (const boost::system::system_error&) {
      return false;
    }
    enter(Phase::first_part_out, {});
  } else {
    await_reply();
  }
  began_to_send_ = true;
  reader_.reply().sent = last_progress_;
  return true;
}

std::size_t Transfer::on_body_wanted(std::span<char> room) {
  const std::string& body = request_->body;
  if (body_given_ == body_allowed_ && body_allowed_ < body.size()) {
    if (phase_ == Phase::awaiting) enter(Phase::first_part_out, {});
    return CURL_READFUNC_PAUSE;
  }
  const std::size_t count =
      body.copy(room.data(), std::min(room.size(), body_allowed_ - body_given_), body_given_);
  body_given_ += count;
  await_reply();
  return count;
}

bool Transfer::on_header_line(std::string_view line) {
  if (!reader_.add_header_line(line)) return false;
  // At an early 4xx libcurl would end the body short. Over HTTP/2 that is an error, which cuts off the reply.
  if (!request_->body.empty() && line.starts_with("HTTP/")) {
    handle_->set(CURLOPT_KEEP_SENDING_ON_ERROR, line.starts_with("HTTP/2") ? 1L : 0L);
  }
  // "Content-Encoding: UTF-8" is a common slip, over which libcurl would give up.
  if (reader_.has_unknown_coding()) {
    handle_->set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    is_spoilt_ = true;
  }
  if (phase_ == Phase::awaiting && may_be_overtaken()) alarm_.set_in(unwanted_upload_delay);
  return true;
}

void Transfer::ended(CURLcode result) {
  if (reader_.is_too_large()) return fail({Fate::malformed, too_large_problem()});
  // HTTP/2 lets a server reply in full and close the stream before the upload ends (RFC 9113, 8.1). libcurl
  // then fails to send the rest, with no message. It has one for a stream that was broken off.
  if (result == CURLE_HTTP2_STREAM && handle_->error().empty()) return end_early();
  // libcurl takes a close in the middle of the headers for their end.
  if (result != CURLE_OK || !reader_.has_head()) {
    return fail(failure_of(result, handle_->error(), began_to_send_));
  }
  finish();
}

// libcurl does not end a transfer whose body is paused, even with the whole reply in hand or the socket
// closed.
void Transfer::fell_quiet(curl_socket_t socket) {
  if (socket != socket_.descriptor) return;
  if (phase_ == Phase::first_part_out || phase_ == Phase::paused) enter(Phase::ended_early, {});
}

void Transfer::await_reply() {
  if (delivery_.kind == Delivery::Kind::abandoned) return enter(Phase::abandoning, delivery_.delay);
  enter(Phase::awaiting, may_be_overtaken() ? unwanted_upload_delay : request_->timeout);
}

// Over HTTP/1.1 a target may reply first and read on, however slowly.
bool Transfer::may_be_overtaken() const {
  return reader_.has_head() && is_streamed() && handle_->uses_http2();
}

// With the whole reply in hand, libcurl still waits to send the rest of a body that nobody reads.
void Transfer::check_on_reply() {
  if (reader_.has_head() && handle_->has_announced_body()) return end_early();
  const Duration left = last_progress_ + request_->timeout - steady_now();
  if (left > Duration::zero()) return alarm_.set_in(std::min(left, unwanted_upload_delay));
  // Nor does it tell of the end of a reply that has neither a body nor a length.
  const bool is_upload_stuck = may_be_overtaken() && handle_->body_bytes_sent() < request_->body.size();
  if (is_upload_stuck && reader_.reply().body.empty()) return end_early();
  fail({Fate::timed_out, no_reply_problem(request_->timeout)});
}

void Transfer::end_early() {
  if (!reader_.has_head() || handle_->lacks_body_bytes())
    return fail({Fate::closed, std::string(closed_problem)});
  stop_sending();
  finish();
}

void Transfer::pause() {
  if (diversion_ && request_->url.starts_with("http:")) {
    diversion_->pass_plain_start([this] {
      stop_sending();
      await_reply();
    });
  } else if (diversion_) {
    diversion_->pass_encrypted_start();
  }
  if (delivery_.kind != Delivery::Kind::held) return enter(Phase::paused, delivery_.delay);
  phase_ = Phase::paused;
  std::exchange(delivery_.ready, {})([alive = weak_from_this(), count = finished_count_] {
    const auto self = alive.lock();
    if (self && self->finished_count_ == count && self->phase_ == Phase::paused) self->resume();
  });
}

void Transfer::resume() {
  await_reply();
  if (diversion_) {
    diversion_->pass_rest();
    diversion_.reset();
  } else {
    body_allowed_ = request_->body.size();
    curl_easy_pause(handle_->get(), CURLPAUSE_CONT);
  }
}

// The target may still wait for the rest of this request, so its connection must carry no other.
void Transfer::stop_sending() {
  diversion_.reset();
  handle_->set(CURLOPT_FORBID_REUSE, 1L);
  is_spoilt_ = true;
}

void Transfer::abandon() {
  if (handle_->body_bytes_sent() >= request_->body.size()) {
    return fail({Fate::broken_off, std::string(broken_off_problem)});
  }
  if (steady_now() - last_progress_ < request_->timeout) return alarm_.set_in(upload_check_interval);
  fail({Fate::timed_out, no_reply_problem(request_->timeout)});
}

void Transfer::fail(Failure failure) {
  stop_sending();
  if (delivery_.reset && shared_.multi.sockets().is_open(socket_)) reset_on_close(socket_.descriptor);
  reader_.reply().fate = failure.fate;
  reader_.reply().problem = std::move(failure.problem);
  finish();
}

void Transfer::finish() {
  phase_ = Phase::idle;
  alarm_.clear();
  ++finished_count_;
  if (reader_.sets_cookies()) keep_cookies();
  Reply reply = std::move(std::exchange(reader_, {}).reply());
  if (reply.fate == Fate::answered) reply.status = handle_->status();
  // Over https, a proxy's 407 fails the tunnel, and so never comes as a reply.
  if (reply.status == proxy_wants_credentials && request_->url.starts_with("http:") &&
      handle_->may_use_proxy()) {
    reply = {.fate = Fate::unusable, .problem = std::string(proxy_problem), .sent = reply.sent};
  }
  shared_.multi.remove(handle_->get());
  // A handle remembers a failure, and would count the next request as a retry.
  if (std::exchange(is_spoilt_, false)) handle_.reset();
  reply.received = steady_now();
  shared_.idle.push_back(this);
  std::exchange(done_, {})(std::move(reply));
}

void Transfer::keep_cookies() {
  const CookieLines before = handle_->loaded_cookies();
  shared_.cookies.update(request_->channel.session, before, handle_->reread_cookies());
}

}  // namespace misstep::drivers
