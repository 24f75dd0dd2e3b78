#include "quotable.hpp"

#include <algorithm>
#include <cctype>

#include <re2/re2.h>

#include "credentials.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Under a name such as `token`, a config also has expressions, and the requests of events.
bool is_code(std::string_view value) {
  static const RE2 code(
      R"(^(?:json|header|body|match|env|args)(?:$|[.\[(])|^(?:[A-Z]+ /|(?:Bearer|Basic|Token)$)|\{\{|^[A-Z]+(?: .*|\\r)?\\n$)");
  return RE2::PartialMatch(value, code);
}

// What follows "name:" or "name=". One that goes on with a space and another word is a request or an
// expression, unless it is quoted. Only after "=" does "&" end it.
std::string_view value_opening(re2::StringPiece text, char sign) {
  static const RE2 quoted(R"re("((?:[^"\\]|\\.)+)"|'((?:[^']|'')+)')re");
  static const RE2 in_a_map(
      R"re(\\?["']?(?:(?:Bearer|Basic|Token) )?([^\s"'{}\[\],\\]+)(?:["'}\],\\]|\{\{|\s*$|\s+[#}]))re");
  static const RE2 in_a_query(R"re(\\?["']?([^\s"'{}\[\],&\\]+)(?:["'}\],&\\]|\{\{|\s*$|\s+[#}]))re");
  re2::StringPiece value, single_quoted;
  if (!RE2::Consume(&text, quoted, &value, &single_quoted))
    RE2::Consume(&text, sign == '=' ? in_a_query : in_a_map, &value);
  if (value.empty()) value = single_quoted;
  return {value.data(), value.size()};
}

std::vector<std::string_view> credentials_in(std::string_view line) {
  static const RE2 field(R"re(([\w-]+)\\?["']?\s*([:=])\s*)re");
  static const RE2 unnamed(R"re(://[^/:@\s]*:([^/@\s{]+)@|\b(?:AUTH|PASS) ([^"'\\{}]+))re");
  std::vector<std::string_view> found;
  std::string name;
  char sign = 0;
  for (re2::StringPiece rest(line); RE2::FindAndConsume(&rest, field, &name, &sign);) {
    if (!is_named_like_a_secret(name) &&
        (is_descriptive(name) || !mentions_any(name, {"passw", "authorization", "cookie"})))
      continue;
    if (const std::string_view value = value_opening(rest, sign); !value.empty() && !is_code(value))
      found.push_back(value);
  }
  re2::StringPiece in_a_url, operand;
  for (re2::StringPiece rest(line); RE2::FindAndConsume(&rest, unnamed, &in_a_url, &operand);) {
    const re2::StringPiece value = in_a_url.empty() ? operand : in_a_url;
    found.emplace_back(value.data(), value.size());
  }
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
