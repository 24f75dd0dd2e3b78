#include "sent_text.hpp"

#include <algorithm>

#include "escapes.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// Gives the part that ends in the new placeholder.
template <typename Part>
Part& splice(std::vector<Part>& parts, std::size_t begin, std::size_t end, const Expression& placeholder) {
  const auto part_at = [&](std::size_t& place) {
    auto part = parts.begin();
    for (; part != parts.end(); ++part) {
      const std::size_t length = part->literal.size() + (part->placeholder ? 1 : 0);
      if (place < length) break;
      place -= length;
    }
    return part;
  };
  const auto first = part_at(begin);
  const auto last = part_at(end);
  Part spliced{first->literal.substr(0, begin), placeholder};
  if (last != parts.end()) last->literal.erase(0, end);
  return *parts.insert(parts.erase(first, last), std::move(spliced));
}

}  // namespace

template <typename Part>
void SentText::flatten(const std::vector<Part>& parts) {
  for (const Part& part : parts) {
    text_ += part.literal;
    if (!part.placeholder) continue;
    placeholders_.emplace(text_.size(), *part.placeholder);
    text_ += '\x01';
  }
}

SentText::SentText(Template& text, Syntax syntax) : source_(&text), syntax_(syntax) {
  flatten(text.parts);
}

SentText::SentText(JsonTemplate& json) : source_(&json), syntax_(Syntax::json) {
  flatten(json.parts);
}

std::vector<Expression> SentText::placeholders_in(std::size_t begin, std::size_t end) const {
  std::vector<Expression> found;
  for (auto each = placeholders_.lower_bound(begin); each != placeholders_.end() && each->first < end; ++each)
    found.push_back(each->second);
  return found;
}

bool SentText::is_in_string(std::size_t place) const {
  bool inside = false;
  for (std::size_t at = 0; at < place; at += text_[at] == '\\' ? 2 : 1) inside = inside != (text_[at] == '"');
  return inside;
}

std::string SentText::decoded(std::size_t begin, std::size_t end) const {
  std::string written = text_.substr(begin, end - begin);
  if (syntax_ == Syntax::json) return to_text(parse_json('"' + written + '"').value_or(written));
  if (syntax_ != Syntax::url) return written;
  if (text_.find('?') < begin) std::ranges::replace(written, '+', ' ');
  return percent_decoded(written);
}

std::string SentText::encoded(const std::string& value) const {
  if (syntax_ != Syntax::json) return syntax_ == Syntax::url ? percent_encoded(value) : value;
  const std::string quoted = to_json(value);
  return quoted.substr(1, quoted.size() - 2);
}

// One before each placeholder and one at the end, even if they are empty.
std::vector<std::pair<std::size_t, std::size_t>> SentText::literals_in(std::size_t begin,
                                                                       std::size_t end) const {
  std::vector<std::pair<std::size_t, std::size_t>> literals;
  for (auto each = placeholders_.lower_bound(begin); each != placeholders_.end() && each->first < end;
       ++each) {
    literals.emplace_back(begin, each->first);
    begin = each->first + 1;
  }
  literals.emplace_back(begin, end);
  return literals;
}

std::string SentText::value_of(std::size_t begin, std::size_t end,
                               std::span<const std::string> constants) const {
  std::string value;
  for (std::size_t index = 0; const auto& [from, to] : literals_in(begin, end)) {
    value += decoded(from, to);
    if (index < constants.size()) value += constants[index++];
  }
  return value;
}

bool SentText::can_give_way(std::size_t begin, std::size_t end, const std::string& value) const {
  if (syntax_ == Syntax::line && value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos)
    return false;
  if (syntax_ == Syntax::url && (begin == 0 || is_one_of(value, {"", ".", ".."}))) return false;
  if (is_json_number(begin)) {
    if (const auto whole = placeholders_.find(begin); whole != placeholders_.end())
      return whole->second.root().type == Type::integer || whole->second.root().type == Type::text;
    const auto number = parse_integer(value);
    return number && std::to_string(*number) == value;
  }
  return std::ranges::all_of(literals_in(begin, end), [&](const auto& literal) {
    const auto [from, to] = literal;
    return encoded(decoded(from, to)) == text_.substr(from, to - from);
  });
}

// A URL can spell one value in many ways, and a signature may cover the spelling.
std::optional<SentText::StandIn> SentText::stand_in_for(std::size_t begin, std::size_t end,
                                                        const std::string& value) const {
  if (can_give_way(begin, end, value)) return StandIn{value};
  if (syntax_ != Syntax::url || begin == 0 || !placeholders_in(begin, end).empty()) return std::nullopt;
  return StandIn{text_.substr(begin, end - begin), true};
}

void SentText::replace(std::size_t begin, std::size_t end, const Expression& placeholder, bool is_escaped) {
  if (JsonTemplate* const* json = std::get_if<JsonTemplate*>(&source_)) {
    splice((*json)->parts, begin, end, placeholder).inside_string = is_in_string(begin);
  } else {
    splice(std::get<Template*>(source_)->parts, begin, end, placeholder).is_escaped = is_escaped;
  }
}

}  // namespace misstep
