#include "misstep/expr/template.hpp"

#include <algorithm>

namespace misstep {
namespace {

// The "}}" that ends a placeholder is the first one outside quotes.
std::size_t end_of_placeholder(std::string_view text, std::size_t from) {
  for (std::size_t place = from; place < text.size(); ++place) {
    if (text.substr(place).starts_with("}}")) return place;
    if (text[place] != '\'' && text[place] != '"') continue;
    place = text.find(text[place], place + 1);
    if (place == std::string_view::npos) break;
  }
  return std::string_view::npos;
}

}  // namespace

std::optional<Template> Template::parse(std::string_view text, const Location& location,
                                        const Vocabulary& vocabulary, Diagnostics& diagnostics) {
  Template parsed{.text = std::string(text)};
  bool valid = true;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = text.find("{{", done)) != std::string_view::npos;) {
    while (text.substr(open).starts_with("{{{")) ++open;  // the outer brace is text, as in JSON
    const std::size_t close = end_of_placeholder(text, open + 2);
    if (close == std::string_view::npos) {
      diagnostics.error(location.shifted(open), "this placeholder is never closed", "end it with }}");
      return std::nullopt;
    }
    const auto placeholder = Expression::parse(text.substr(open + 2, close - open - 2),
                                               location.shifted(open + 2), vocabulary, diagnostics);
    valid = valid && placeholder;
    parsed.parts.push_back({std::string(text.substr(done, open - done)), placeholder});
    done = close + 2;
  }
  if (done < text.size()) parsed.parts.push_back({std::string(text.substr(done)), std::nullopt});
  return valid ? std::optional(std::move(parsed)) : std::nullopt;
}

Template Template::constant(const Value& value) {
  if (const std::string* text = value.if_text()) return {*text, {{*text, std::nullopt}}};
  return {to_text(value), {{"", Expression::constant(value)}}};
}

const Expression* Template::sole_placeholder() const {
  return parts.size() == 1 && parts[0].literal.empty() && parts[0].placeholder ? &*parts[0].placeholder
                                                                               : nullptr;
}

Value Template::value(const Scope& scope) const {
  if (const Expression* sole = sole_placeholder()) return sole->evaluate(scope);
  std::string all;
  for (const Part& part : parts) {
    all += part.literal;
    if (part.placeholder) all += to_text(part.placeholder->evaluate(scope));
  }
  return all;
}

bool Template::uses(std::string_view name) const {
  return std::ranges::any_of(
      parts, [&](const Part& part) { return part.placeholder && part.placeholder->uses(name); });
}

}  // namespace misstep
