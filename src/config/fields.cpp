#include "fields.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

bool is_of_a_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '-';
}

class FieldFinder {
 public:
  FieldFinder(const Config& config, std::string_view text, WantedFields wanted)
      : config_(config), text_(text), wanted_(wanted) {}

  std::vector<Field> find() && {
    for (std::size_t place = 0; place < text_.size();) {
      if (is_at(place, "%5B")) place += 3;  // an encoded "[" is no part of the name
      const std::size_t begin = place;
      while (place < text_.size() && is_of_a_name(text_[place])) ++place;
      if (place > begin) {
        read_after_name(begin, place);
      } else {
        ++place;
      }
    }
    return std::move(fields_);
  }

 private:
  bool is_at(std::size_t place, std::string_view what) const {
    return place < text_.size() && text_.substr(place).starts_with(what);
  }
  std::size_t first_of(std::string_view letters, std::size_t from) const {
    return std::min(text_.find_first_of(letters, from), text_.size());
  }
  std::size_t past(std::string_view letters, std::size_t from) const {
    return std::min(text_.find_first_not_of(letters, from), text_.size());
  }

  // An escaped quote opens a string inside a string.
  std::string_view quote_at(std::size_t place) const {
    for (const std::string_view quote : {"\"", "'", "\\\""}) {
      if (is_at(place, quote)) return quote;
    }
    return {};
  }

  std::size_t end_of_string(std::size_t place, std::string_view quote) const {
    while (place < text_.size() && !is_at(place, quote)) place += text_[place] == '\\' ? 2 : 1;
    return std::min(place, text_.size());
  }

  void add(Field field, std::size_t begin, std::size_t end) {
    field.begin = begin;
    field.end = end;
    // In a payment, an "authorization" is no credential.
    const std::string scheme = lowered(field.value_in(text_).substr(0, 6));
    if (field.secrecy == Secrecy::none && equal_ignoring_case(field.name, "authorization") &&
        (scheme == "bearer" || scheme == "basic " || scheme == "token ")) {
      field.secrecy = Secrecy::token;
    }
    if (end > begin && (field.secrecy != Secrecy::none || wanted_ == WantedFields::all))
      fields_.push_back(std::move(field));
  }

  // A quoted value, or else one that runs up to any of `ends`.
  void add_value(const Field& field, std::size_t place, std::string_view ends) {
    const std::string_view quote = quote_at(place);
    const std::size_t begin = place + quote.size();
    const std::size_t end = quote.empty() ? first_of(ends, begin) : end_of_string(begin, quote);
    add(field, begin, end);
    if (field.secrecy != Secrecy::none) covered_ = end;
  }

  // Gives the place after the closing bracket. Members such as "id" and "state" stay readable.
  std::size_t add_members(const Field& holder, std::size_t place) {
    std::string_view key;
    for (int depth = 0; place < text_.size();) {
      const char letter = text_[place];
      if (std::string_view("{[]},: \t\r\n").find(letter) != std::string_view::npos) {
        depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
        ++place;
        if (depth == 0) break;
        continue;
      }
      const std::string_view quote = quote_at(place);
      const std::size_t begin = place + quote.size();
      const std::size_t end = quote.empty() ? first_of("{[]},: \t\r\n", begin) : end_of_string(begin, quote);
      place = end + quote.size();
      if (is_at(past(" ", place), ":")) {
        key = text_.substr(begin, end - begin);
      } else if (holder.secrecy == Secrecy::declared || !is_descriptive(key)) {
        add(holder, begin, end);
      }
    }
    return place;
  }

  void add_password_of_url(std::size_t authority) {
    const std::size_t colon = first_of(":@/?# \r\n\"", authority);
    const std::size_t end = first_of("@/?# \r\n\"", colon);
    if (is_at(colon, ":") && is_at(end, "@")) add({"password", Secrecy::token}, colon + 1, end);
  }

  // Where markup stands between a name and its value, as in a debug page or a list of settings.
  bool read_value_set_apart(std::string_view name, std::size_t begin, std::size_t end) {
    static const RE2 after_a_name(R"re((?i)(?:"\s*,\s*"value"\s*:\s*"|"\s+value=")((?:[^"\\]|\\.)*)|)re"
                                  R"re(["'\]]?\s*=>\s*["']?([^"'\s,]+)|)re"
                                  R"re(</t[dh]>\s*<td[^>]*>(?:<pre>)?([^<]+))re",
                                  RE2::Latin1);
    static const RE2 in_an_element(R"re((?: [^<>]*)?><!\[CDATA\[([^\]]+)| [^<>]*[^/<>]>([^<]+)</)re",
                                   RE2::Latin1);
    static const RE2 after_bearer(R"re( ([\w.~+/=-]{16,}))re", RE2::Latin1);
    const bool is_bearer = name == "Bearer";
    const bool opens_an_element = begin > 0 && (text_[begin - 1] == '<' || text_[begin - 1] == ':');
    constexpr std::size_t most_bytes = 4096;
    const re2::StringPiece rest(text_.data() + end, std::min(most_bytes, text_.size() - end));
    re2::StringPiece groups[4];
    const auto follows = [&](const RE2& pattern) {
      return pattern.Match(rest, 0, rest.size(), RE2::ANCHOR_START, groups, 4);
    };
    if (!(is_bearer ? follows(after_bearer)
                    : follows(after_a_name) || (opens_an_element && follows(in_an_element))))
      return false;
    const Field field{is_bearer ? "token" : std::string(name),
                      is_bearer ? Secrecy::token : secrecy_of(config_, name)};
    if (field.secrecy == Secrecy::none) return false;
    for (const re2::StringPiece& value : std::span(groups).subspan(1)) {
      if (value.empty()) continue;
      const auto first = static_cast<std::size_t>(value.data() - text_.data());
      add(field, first, covered_ = first + value.size());
    }
    return true;
  }

  void read_after_name(std::size_t begin, std::size_t end) {
    if (begin < covered_) return;
    if (is_at(end, "://")) return add_password_of_url(end + 3);
    const std::string_view name = text_.substr(begin, end - begin);
    if (read_value_set_apart(name, begin, end)) return;
    const std::string_view quote = quote_at(end);
    // A form spells a member as user[password].
    const std::size_t closing = is_at(end, "]") ? 1 : is_at(end, "%5D") ? 3 : quote.size();
    const std::size_t sign = past(" ", end + closing);
    if (!is_at(sign, ":") && !is_at(sign, "=") && !is_at(sign, ">")) return;
    const Field field{std::string(name), secrecy_of(config_, name)};
    if (field.secrecy == Secrecy::none && wanted_ == WantedFields::secret &&
        !equal_ignoring_case(name, "authorization")) {
      return;
    }
    const char before = begin > 0 ? text_[begin - 1] : '\n';
    const std::size_t value = past(quote.empty() ? " " : " \t\r\n", sign + 1);
    if (text_[sign] == '>') {
      const std::size_t next_tag = first_of("<", sign);
      if ((before == '<' || before == ':') && is_at(next_tag, "</")) add(field, sign + 1, next_tag);
    } else if (!quote_at(value).empty()) {
      // In "?token=", the quote closes the text around the field.
      if (text_[sign] == ':' || (before != '?' && before != '&')) add_value(field, value, {});
    } else if (text_[sign] == '=') {
      add_value(field, sign + 1, "& \t\r\n\"<\\");
    } else if (quote.empty()) {
      // Elsewhere it is prose, as in "bad token: too old".
      if (before == '\n') add_value(field, value, "\r\n");
    } else if (!is_at(value, "{") && !is_at(value, "[")) {
      add_value(field, value, ",]} \t\r\n");
    } else if (field.secrecy == Secrecy::declared) {
      covered_ = add_members(field, value);
    } else if (field.secrecy != Secrecy::none && value >= members_end_) {
      members_end_ = add_members(field, value);
    }
  }

  const Config& config_;
  std::string_view text_;
  WantedFields wanted_;
  std::vector<Field> fields_;
  std::size_t covered_ = 0;      // what comes before is taken whole, so that no stretch is read many times
  std::size_t members_end_ = 0;  // of the last list or object that was gone through
};

}  // namespace

std::vector<Field> fields_of(const Config& config, std::string_view text, WantedFields wanted) {
  return FieldFinder(config, text, wanted).find();
}

std::vector<Field> sign_in_operands(std::string_view text) {
  // Before the word may come a tag, as in IMAP, or "HELLO 3". Of several operands, the last is the password.
  static const RE2 line(R"((?im)^(?:(?:\S+ +)?\S*\d +|\S +|authinfo +)?(?:)"
                        R"((?:auth|authenticate) +(?:login|plain|cram-md5|xoauth2) *\r?$|)"
                        R"((?:pass|password) +([^\r\n]+)|)"
                        R"((?:auth|authenticate|identify|token)(?: +\S+){0,2}? +("[^"\r\n]+"|\S+) *\r?$|)"
                        R"(login +\S+ +([^\r\n]+)|)"
                        // In RESP each word has a line of its own, after its length.
                        R"(auth\r\n(?:\$\d+\r\n[^\r\n]+\r\n)?\$\d+\r\n([^\r\n]+)))",
                        RE2::Latin1);
  std::vector<Field> fields;
  re2::StringPiece groups[5];
  const re2::StringPiece all(text.data(), text.size());
  for (std::size_t place = 0; line.Match(all, place, all.size(), RE2::UNANCHORED, groups, 5);) {
    place = static_cast<std::size_t>(groups[0].data() - text.data()) + groups[0].size();
    for (const re2::StringPiece& group : std::span(groups).subspan(1)) {
      if (group.empty()) continue;
      const std::size_t quotes =
          group.size() > 2 && group[0] == '"' && group[group.size() - 1] == '"' ? 1 : 0;
      const auto begin = static_cast<std::size_t>(group.data() - text.data());
      fields.push_back({"password", Secrecy::password, begin + quotes, begin + group.size() - quotes});
    }
  }
  return fields;
}

}  // namespace misstep
