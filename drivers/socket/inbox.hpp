#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "framing.hpp"

namespace misstep::drivers {

// What a connection has received and no request has taken, parted into replies and pushed messages.
class Inbox {
 public:
  Inbox(Patterns& patterns, bool keeps_pushed) : patterns_(patterns), keeps_pushed_(keeps_pushed) {}

  void add(std::string_view bytes);

  // A request leaves now: no frame that has begun to arrive can be its reply.
  void mark_request() { unasked_ = unread().size(); }

  // The next whole frame, valid until the next call. Both throw BadFrame.
  std::optional<std::string_view> take_reply(const Frame& frame);
  std::optional<std::string_view> take_pushed(const Frame& frame);

  std::string_view unread() const { return std::string_view(bytes_).substr(start_); }
  std::size_t size() const { return unread().size() + pushed_.size() - pushed_start_; }

 private:
  std::optional<std::string_view> take_frame(const Frame& frame);

  Patterns& patterns_;
  bool keeps_pushed_;  // or else those in front of a reply are skipped
  std::string bytes_;
  std::size_t start_ = 0;
  std::size_t unasked_ = 0;
  FrameScanner scanner_;
  const Frame* scanned_frame_ = nullptr;  // only compared: each request may have its own
  std::string pushed_;                    // whole frames that were set aside to reach a reply
  std::size_t pushed_start_ = 0;
};

}  // namespace misstep::drivers
