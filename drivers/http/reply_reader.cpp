#include "reply_reader.hpp"

#include <algorithm>
#include <array>

#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

constexpr std::size_t usual_header_count = 8;

// What keeping a header costs besides its text, so that a flood of tiny ones reaches the limit too.
constexpr std::size_t header_overhead_bytes = 256;

bool names_a_compression(std::string_view codings) {
  static constexpr std::array<std::string_view, 6> known{"gzip", "x-gzip", "deflate",
                                                         "br",   "zstd",   "identity"};
  return std::ranges::all_of(split(codings, ','), [](std::string_view coding) {
    return std::ranges::count(known, lowered(trimmed(coding))) > 0;
  });
}

}  // namespace

bool ReplyReader::add_header_line(std::string_view line) {
  bytes_ += line.size() + header_overhead_bytes;
  if (line.starts_with("HTTP/")) {
    const std::string_view status = line.substr(line.find(' ') + 1);
    is_interim_ = status.starts_with('1') && !status.starts_with("101");
    reply_.headers.clear();
    reply_.headers.reserve(usual_header_count);
  } else if (line.starts_with(' ') || line.starts_with('\t')) {
    unfold(trimmed(line));
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    const std::string_view name = line.substr(0, colon);
    const std::string_view value = trimmed(line.substr(colon + 1));
    if (equal_ignoring_case(name, "Set-Cookie")) sets_cookies_ = true;
    if (equal_ignoring_case(name, "Content-Encoding") && !names_a_compression(value))
      has_unknown_coding_ = true;
    reply_.headers.emplace_back(name, value);
  } else if (trimmed(line).empty()) {
    has_head_ = !is_interim_;
  }
  return !is_too_large();
}

// A line that starts with a space goes on with the header before it (RFC 9112, 5.2).
void ReplyReader::unfold(std::string_view rest) {
  if (reply_.headers.empty() || rest.empty()) return;
  std::string& value = reply_.headers.back().second;
  value.append(value.empty() ? "" : " ").append(rest);
}

bool ReplyReader::add_body(std::string_view bytes) {
  bytes_ += bytes.size();
  if (is_too_large()) return false;
  reply_.body.append(bytes);
  return true;
}

}  // namespace misstep::drivers
