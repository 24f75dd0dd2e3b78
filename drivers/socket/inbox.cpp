#include "inbox.hpp"

#include <algorithm>
#include <utility>

#include "../common/problems.hpp"

namespace misstep::drivers {

void Inbox::add(std::string_view bytes) {
  bytes_.erase(0, std::exchange(start_, 0));
  bytes_ += bytes;
}

std::optional<std::string_view> Inbox::take_reply(const Frame& frame) {
  while (true) {
    const bool is_unasked = unasked_ > 0;
    const auto message = take_frame(frame);
    if (!message || (!is_unasked && !is_out_of_band(*message, frame))) return message;
    if (!keeps_pushed_) continue;
    pushed_.erase(0, std::exchange(pushed_start_, 0));
    pushed_ += *message;
    if (pushed_.size() > most_reply_bytes) throw BadFrame(too_large_problem());
  }
}

std::optional<std::string_view> Inbox::take_pushed(const Frame& frame) {
  const std::string_view waiting = std::string_view(pushed_).substr(pushed_start_);
  if (waiting.empty()) return take_frame(frame);
  const std::size_t size = FrameScanner().scan(waiting, frame, patterns_).value_or(waiting.size());
  pushed_start_ += size;
  return waiting.substr(0, size);
}

std::optional<std::string_view> Inbox::take_frame(const Frame& frame) {
  const std::string_view bytes = unread();
  if (bytes.empty()) return std::nullopt;
  if (std::exchange(scanned_frame_, &frame) != &frame) scanner_ = {};
  const auto size = scanner_.scan(bytes, frame, patterns_);
  if (!size) return std::nullopt;
  scanner_ = {};
  start_ += *size;
  unasked_ -= std::min(unasked_, *size);
  return bytes.substr(0, *size);
}

}  // namespace misstep::drivers
