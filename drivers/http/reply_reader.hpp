#pragma once

#include <string_view>

#include "misstep/core/driver.hpp"

namespace misstep::drivers {

// Gathers the pieces of a reply that libcurl hands over, up to a limit.
class ReplyReader {
 public:
  // Each gives false once the reply is too large.
  bool add_header_line(std::string_view line);
  bool add_body(std::string_view bytes);

  bool has_head() const { return has_head_; }  // all the headers of a final reply
  bool sets_cookies() const { return sets_cookies_; }
  bool has_unknown_coding() const { return has_unknown_coding_; }
  bool is_too_large() const { return bytes_ > most_reply_bytes; }

  Reply& reply() { return reply_; }

 private:
  void unfold(std::string_view rest);

  Reply reply_;
  std::size_t bytes_ = 0;
  bool is_interim_ = false;
  bool has_head_ = false;
  bool sets_cookies_ = false;
  bool has_unknown_coding_ = false;
};

}  // namespace misstep::drivers
