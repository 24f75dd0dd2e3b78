#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "misstep/core/driver.hpp"

namespace re2 {
class RE2;
}

namespace misstep::drivers {

// The bytes can never become a frame.
class BadFrame : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Compiles each regex of a frame once.
class Patterns {
 public:
  const re2::RE2& operator[](const std::string& regex);

 private:
  std::map<std::string, std::shared_ptr<const re2::RE2>> compiled_;
};

// Finds the end of one frame in bytes that arrive piece by piece, going on from where it stopped.
class FrameScanner {
 public:
  // The size of the frame at the start of `bytes`, once it is all there. Each call's bytes start with those
  // of the call before. Throws BadFrame.
  std::optional<std::size_t> scan(std::string_view bytes, const Frame& frame, Patterns& patterns);

 private:
  std::optional<std::string_view> next_line(std::string_view bytes);

  void scan_smtp(std::string_view bytes);
  void scan_resp(std::string_view bytes);
  void scan_prefix(std::string_view bytes, std::size_t width);
  void scan_regex(std::string_view bytes, const re2::RE2& pattern, std::string_view trailer);

  std::size_t line_start_ = 0;
  std::size_t searched_ = 0;       // for a line feed
  std::uint64_t values_left_ = 1;  // RESP
  std::size_t trailer_size_ = 0;
  std::optional<std::size_t> size_;
};

// The bytes to write for a request: a length prefix is added where the frame has one and they lack it.
// False where they are too many for the prefix to count.
bool append_framed(std::string& out, std::string_view bytes, const Frame& frame);

// What a frame adds to a reply's body: all but its length prefix.
std::string_view content_of(std::string_view whole_frame, const Frame& frame);

// The code of an `smtp` frame, and 0 for any other.
int status_of(std::string_view whole_frame, const Frame& frame);

// Whether the frame itself says that it answers no request, as a push of RESP3 does.
bool is_out_of_band(std::string_view whole_frame, const Frame& frame);

// Without the last line break, where the frame is one of text.
std::string_view without_line_break(std::string_view bytes, const Frame& frame);

}  // namespace misstep::drivers
