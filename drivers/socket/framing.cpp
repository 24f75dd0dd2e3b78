#include "framing.hpp"

#include <algorithm>
#include <cctype>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../common/problems.hpp"
#include "misstep/core/text.hpp"

namespace misstep::drivers {
namespace {

// A regex cannot go on from where it stopped, so its work grows with the square of what it may span.
constexpr std::size_t most_regex_bytes = std::size_t{1} << 20;

constexpr std::size_t smtp_code_size = 3;

std::size_t prefix_width(const Frame& frame) {
  return frame.kind == Frame::Kind::u16 ? 2 : frame.kind == Frame::Kind::u32 ? 4 : 0;
}

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

std::string_view chomped(std::string_view line) {
  if (!line.ends_with('\n')) return line;
  return line.substr(0, line.size() - (line.ends_with("\r\n") ? 2 : 1));
}

BadFrame unexpected(std::string_view wanted, std::string_view found) {
  return BadFrame(fmt::format("the reply does not fit its `frame`: expected {}, found '{}'", wanted,
                              found.substr(0, most_quoted_bytes)));
}

std::uint64_t length_in(std::string_view text, std::string_view surroundings) {
  const auto length = parse_integer(text);
  if (!length || *length < 0) throw unexpected("a length", surroundings);
  if (static_cast<std::uint64_t>(*length) > most_reply_bytes) throw BadFrame(too_large_problem());
  return static_cast<std::uint64_t>(*length);
}

}  // namespace

const re2::RE2& Patterns::operator[](const std::string& regex) {
  auto& pattern = compiled_[regex];
  if (!pattern) {
    RE2::Options options(RE2::Latin1);
    options.set_log_errors(false);
    pattern = std::make_shared<const RE2>(regex, options);
  }
  return *pattern;
}

std::optional<std::size_t> FrameScanner::scan(std::string_view bytes, const Frame& frame,
                                              Patterns& patterns) {
  if (!size_) {
    switch (frame.kind) {
      case Frame::Kind::line:
        if (next_line(bytes)) size_ = line_start_;
        break;
      case Frame::Kind::smtp:
        scan_smtp(bytes);
        break;
      case Frame::Kind::resp:
        scan_resp(bytes);
        break;
      case Frame::Kind::u16:
      case Frame::Kind::u32:
        scan_prefix(bytes, prefix_width(frame));
        break;
      case Frame::Kind::regex:
        scan_regex(bytes, patterns[frame.regex], frame.trailer);
        break;
    }
  }
  if (size_.value_or(bytes.size()) > most_reply_bytes) throw BadFrame(too_large_problem());
  if (!size_ || *size_ > bytes.size()) return std::nullopt;
  const std::string_view ending = bytes.substr(*size_ - trailer_size_, trailer_size_);
  if (trailer_size_ > 0 && ending != frame.trailer) throw unexpected("the trailer", ending);
  return size_;
}

std::optional<std::string_view> FrameScanner::next_line(std::string_view bytes) {
  const auto feed = bytes.find('\n', std::max(searched_, line_start_));
  if (feed == std::string_view::npos) {
    searched_ = bytes.size();
    return std::nullopt;
  }
  const std::size_t start = std::exchange(line_start_, feed + 1);
  return chomped(bytes.substr(start, line_start_ - start));
}

// A reply ends with a line that has the first line's code and no "-". FTP allows any text in between.
void FrameScanner::scan_smtp(std::string_view bytes) {
  const std::string_view code = bytes.substr(0, smtp_code_size);
  if (!std::ranges::all_of(code, [](unsigned char letter) { return std::isdigit(letter) != 0; })) {
    // A line that is still arriving may end in part of a secret.
    const auto feed = bytes.rfind('\n');
    throw unexpected("a code of three digits",
                     feed == std::string_view::npos ? code : chomped(bytes.substr(0, feed + 1)));
  }
  while (const auto line = next_line(bytes)) {
    if (line->starts_with(code) && (line->size() == smtp_code_size || (*line)[smtp_code_size] == ' ')) {
      size_ = line_start_;
      return;
    }
  }
}

// RESP 2 and 3. Counting the values still to come needs no stack, however deep they are nested.
void FrameScanner::scan_resp(std::string_view bytes) {
  for (; values_left_ > 0; --values_left_) {
    const auto line = next_line(bytes);
    if (!line) return;
    const auto opens_with_any = [&](std::string_view types) { return line->find_first_of(types) == 0; };
    if (opens_with_any("+-:_,#(") || *line == "$-1" || *line == "*-1") continue;
    if (!opens_with_any("$!=*~>%|")) throw unexpected("a RESP value", *line);
    const std::uint64_t count = length_in(line->substr(1), *line);
    if (opens_with_any("$!=")) line_start_ += count + std::string_view("\r\n").size();
    if (opens_with_any("*~>")) values_left_ += count;
    if (opens_with_any("%|")) values_left_ += 2 * count;
    if (opens_with_any("|")) ++values_left_;  // attributes come before the value that they describe
  }
  size_ = line_start_;
}

void FrameScanner::scan_prefix(std::string_view bytes, std::size_t width) {
  if (bytes.size() >= width) size_ = width + big_endian(bytes.substr(0, width));
}

void FrameScanner::scan_regex(std::string_view bytes, const re2::RE2& pattern, std::string_view trailer) {
  const auto& names = pattern.NamedCapturingGroups();
  const auto named = names.find("length");
  const int length_group = named == names.end() ? 0 : named->second;
  std::vector<re2::StringPiece> groups(length_group + std::size_t{1});
  const re2::StringPiece text(bytes.substr(0, most_regex_bytes));
  if (!pattern.Match(text, 0, text.size(), RE2::ANCHOR_START, groups.data(), length_group + 1) ||
      groups[0].empty()) {
    if (bytes.size() > most_regex_bytes) throw unexpected("a match of the regex in the first MiB", bytes);
    return;
  }
  size_ = groups[0].size();
  if (length_group == 0 || groups.back().empty()) return;
  trailer_size_ = trailer.size();
  *size_ += length_in({groups.back().data(), groups.back().size()}, bytes.substr(0, *size_)) + trailer_size_;
}

bool append_framed(std::string& out, std::string_view bytes, const Frame& frame) {
  const std::size_t width = prefix_width(frame);
  if (width > 0 && (bytes.size() < width || big_endian(bytes.substr(0, width)) != bytes.size() - width)) {
    if (bytes.size() >> (8 * width) != 0) return false;
    for (std::size_t left = width; left > 0; --left)
      out += static_cast<char>(bytes.size() >> (8 * (left - 1)));
  }
  out += bytes;
  return true;
}

std::string_view content_of(std::string_view whole_frame, const Frame& frame) {
  return whole_frame.substr(std::min(prefix_width(frame), whole_frame.size()));
}

int status_of(std::string_view whole_frame, const Frame& frame) {
  if (frame.kind != Frame::Kind::smtp) return 0;
  return static_cast<int>(parse_integer(whole_frame.substr(0, smtp_code_size)).value_or(0));
}

bool is_out_of_band(std::string_view whole_frame, const Frame& frame) {
  if (frame.kind != Frame::Kind::resp || !whole_frame.starts_with('>')) return false;
  // SUBSCRIBE and its kin have no other answer.
  static const RE2 confirmation(R"(^>\d+\r\n(?:\$\d+\r\n|\+)[ps]?(?:un)?subscribe\r\n)", RE2::Latin1);
  return !RE2::PartialMatch(whole_frame, confirmation);
}

std::string_view without_line_break(std::string_view bytes, const Frame& frame) {
  return prefix_width(frame) > 0 ? bytes : chomped(bytes);
}

}  // namespace misstep::drivers
