#include "quotable.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <re2/re2.h>

#include "credentials.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

bool is_written_credential(std::string_view name, std::string_view value) {
  static const RE2 expression(R"(^(?:json|header|body|match|env|args)\b)");
  const bool says_so = is_named_like_a_secret(name) || mentions_any(name, {"authorization", "cookie"});
  return says_so && !RE2::PartialMatch(value, expression);
}

// Each pattern gives a name, if there is one, and a value. A value that goes on with a space and another word
// is a request or an expression, unless it is quoted.
std::vector<std::string_view> credentials_in(std::string_view line) {
  static const RE2 field(
      R"re(([\w-]+)\\?["']?\s*[:=]\s*(?:"([^"{/\\]+)"|'([^'{/]+)'|\\?["']?(?:(?:Bearer|Basic|Token) )?([^\s"'{}\[\],&\\]+)(?:["'}\],&\\]|\s*$|\s+[#}])))re");
  static const RE2 unnamed(R"re(://[^/:@\s]*:([^/@\s{]+)@|\b(?:AUTH|PASS) ([^"'\\{}]+))re");
  std::vector<std::string_view> found;
  re2::StringPiece name;
  std::array<re2::StringPiece, 3> values;
  const auto value = [&] {
    const re2::StringPiece longest = std::ranges::max(values, {}, &re2::StringPiece::size);
    values = {};
    return std::string_view(longest.data(), longest.size());
  };
  for (re2::StringPiece rest(line);
       RE2::FindAndConsume(&rest, field, &name, &values[0], &values[1], &values[2]);) {
    if (const std::string_view text = value(); is_written_credential({name.data(), name.size()}, text))
      found.push_back(text);
  }
  for (re2::StringPiece rest(line); RE2::FindAndConsume(&rest, unnamed, &values[0], &values[1]);)
    found.push_back(value());
  return found;
}

}  // namespace

std::string quotable_config(std::string text) {
  bool is_in_model = false;  // where `reset_password: locked` is a cell
  for (const std::string_view line : split(text, '\n')) {
    if (!line.empty() && std::isalpha(static_cast<unsigned char>(line.front())) != 0)
      is_in_model = line.starts_with("model");
    if (is_in_model) continue;
    for (const std::string_view value : credentials_in(line))
      std::fill_n(text.begin() + (value.data() - text.data()), value.size(), '*');
  }
  return text;
}

}  // namespace misstep
