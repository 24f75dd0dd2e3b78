#include <algorithm>
#include <charconv>
#include <iterator>
#include <limits>
#include <span>
#include <unordered_map>
#include <utility>

#include <boost/json/basic_parser_impl.hpp>

#include "misstep/core/value.hpp"

namespace misstep {
namespace {

// As in JavaScript, a name that comes twice has its first place and its last value.
Value::Object without_repeated_names(Value::Object members) {
  Value::Object distinct;
  std::unordered_map<std::string_view, std::size_t> places;
  for (auto& [name, member] : members) {
    const auto [place, is_new] = places.emplace(name, distinct.size());
    if (is_new) distinct.emplace_back(name, Value());
    distinct[place->second].second = std::move(member);
  }
  return distinct;
}

// Builds a Value as Boost.JSON parses. Its own tree would round decimals, and forget how they were spelled.
class JsonBuilder {
 public:
  using Error = boost::json::error_code;
  using Text = boost::json::string_view;

  static constexpr std::size_t max_array_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_object_size = max_array_size;
  static constexpr std::size_t max_string_size = max_array_size;
  static constexpr std::size_t max_key_size = max_array_size;

  JsonBuilder() {
    constexpr std::size_t usual_count = 16;
    values_.reserve(usual_count);
    names_.reserve(usual_count);
  }

  Value take_result() { return std::move(values_.back()); }

  bool on_array_end(std::size_t count, Error& /*error*/) {
    const std::span<Value> parts = std::span(values_).last(count);
    Value::List items(std::move_iterator(parts.begin()), std::move_iterator(parts.end()));
    values_.resize(values_.size() - count);
    return add(std::move(items));
  }

  bool on_object_end(std::size_t count, Error& /*error*/) {
    Value::Object members;
    members.reserve(count);
    for (std::size_t left = count; left > 0; --left) {
      members.emplace_back(std::move(names_[names_.size() - left]),
                           std::move(values_[values_.size() - left]));
    }
    names_.resize(names_.size() - count);
    values_.resize(values_.size() - count);
    if (may_repeat_a_name(members)) members = without_repeated_names(std::move(members));
    return add(std::move(members));
  }

  bool on_key_part(Text part, std::size_t total, Error& error) { return on_string_part(part, total, error); }
  bool on_key(Text part, std::size_t /*total*/, Error& /*error*/) {
    names_.push_back(text_ending_in(part));
    return true;
  }
  bool on_string_part(Text part, std::size_t /*total*/, Error& /*error*/) {
    text_.append(part.data(), part.size());
    return true;
  }
  bool on_string(Text part, std::size_t /*total*/, Error& /*error*/) { return add(text_ending_in(part)); }

  bool on_int64(std::int64_t number, Text /*spelling*/, Error& /*error*/) { return add(number); }
  bool on_uint64(std::uint64_t number, Text spelling, Error& error) {
    return on_double(static_cast<double>(number), spelling, error);
  }
  bool on_double(double amount, Text spelling, Error& /*error*/) {
    std::from_chars(spelling.begin(), spelling.end(), amount);  // out of range, Boost's 0 or infinity stays
    return add(Value::Numeral{amount, std::string(spelling)});
  }
  bool on_bool(bool truth, Error& /*error*/) { return add(truth); }
  bool on_null(Error& /*error*/) { return add(Value()); }

  // The text comes in one piece, so no number is split, and the rest carry nothing.
  static bool on_number_part(Text /*part*/, Error& /*error*/) { return true; }
  static bool on_comment_part(Text /*part*/, Error& /*error*/) { return true; }
  static bool on_comment(Text /*part*/, Error& /*error*/) { return true; }
  static bool on_array_begin(Error& /*error*/) { return true; }
  static bool on_object_begin(Error& /*error*/) { return true; }
  static bool on_document_begin(Error& /*error*/) { return true; }
  static bool on_document_end(Error& /*error*/) { return true; }

 private:
  template <typename Part>
  bool add(Part&& part) {
    values_.emplace_back(std::forward<Part>(part));
    return true;
  }

  std::string text_ending_in(Text part) {
    if (text_.empty()) return {part.data(), part.size()};
    return std::exchange(text_, {}).append(part.data(), part.size());
  }

  bool may_repeat_a_name(const Value::Object& members) {
    hashes_.resize(members.size());
    std::ranges::transform(members, hashes_.begin(), std::hash<std::string>(),
                           &Value::Object::value_type::first);
    std::ranges::sort(hashes_);
    return std::ranges::adjacent_find(hashes_) != hashes_.end();
  }

  // The parts of the lists and objects that are still open.
  std::vector<Value> values_;
  std::vector<std::string> names_;
  std::string text_;  // the start of a string that has escapes
  std::vector<std::size_t> hashes_;
};

std::optional<Value> parse_strictly(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = 256;
  options.allow_invalid_utf8 = true;
  boost::json::basic_parser<JsonBuilder> parser(options);
  boost::json::error_code error;
  const std::size_t count = parser.write_some(false, text.data(), text.size(), error);
  if (error || count < text.size()) return std::nullopt;
  return parser.handler().take_result();
}

// JavaScript writes half a pair where it cuts a text inside an emoji. JSON allows that, and Boost does not.
std::string without_lone_surrogates(std::string text) {
  constexpr std::size_t escape_size = 6;
  const auto has_half = [&](std::size_t place, std::string_view second_digits) {
    return place + escape_size <= text.size() && text[place] == '\\' && text[place + 1] == 'u' &&
           (text[place + 2] == 'd' || text[place + 2] == 'D') &&
           second_digits.find(text[place + 3]) != std::string_view::npos;
  };
  for (auto place = text.find('\\'); place != std::string::npos; place = text.find('\\', place + 2)) {
    if (has_half(place, "89abAB") && has_half(place + escape_size, "cdefCDEF")) {
      place += escape_size;
    } else if (has_half(place, "89abcdefABCDEF")) {
      text.replace(place, escape_size, "\\ufffd");
    }
  }
  return text;
}

}  // namespace

std::optional<Value> parse_json(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (auto value = parse_strictly(text)) return value;
  if (text.find("\\u") == std::string_view::npos) return std::nullopt;
  return parse_strictly(without_lone_surrogates(std::string(text)));
}

}  // namespace misstep
