#include "reply_reader.hpp"

#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

constexpr std::size_t usual_header_count = 8;

// What keeping a header costs besides its text, so that a flood of tiny ones reaches the limit too.
constexpr std::size_t header_overhead_bytes = 256;

}  // namespace

bool ReplyReader::add_header_line(std::string_view line) {
  bytes_ += line.size() + header_overhead_bytes;
  if (line.starts_with("HTTP/")) {
    const std::string_view status = line.substr(line.find(' ') + 1);
    is_interim_ = status.starts_with('1') && !status.starts_with("101");
    reply_.headers.clear();
    reply_.headers.reserve(usual_header_count);
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    const std::string_view name = line.substr(0, colon);
    sets_cookies_ = sets_cookies_ || equal_ignoring_case(name, "Set-Cookie");
    reply_.headers.emplace_back(name, trimmed(line.substr(colon + 1)));
  } else if (trimmed(line).empty()) {
    has_head_ = !is_interim_;
  }
  return !is_too_large();
}

bool ReplyReader::add_body(std::string_view bytes) {
  bytes_ += bytes.size();
  if (is_too_large()) return false;
  reply_.body.append(bytes);
  return true;
}

}  // namespace misstep::drivers
