#include "sent_text.hpp"

#include <algorithm>

#include "escapes.hpp"

namespace misstep {
namespace {

// Gives the part that ends in the new placeholder.
template <typename Part>
Part& splice(std::vector<Part>& parts, std::size_t begin, std::size_t end, const Expression& placeholder) {
  auto part = parts.begin();
  for (; begin > part->literal.size() || (begin == part->literal.size() && !part->placeholder); ++part) {
    const std::size_t length = part->literal.size() + (part->placeholder ? 1 : 0);
    begin -= length;
    end -= length;
  }
  if (begin < part->literal.size()) {
    Part before{part->literal.substr(0, begin)};
    part->literal.erase(0, end);
    part = parts.insert(part, std::move(before));
  }
  part->placeholder = placeholder;
  return *part;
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

std::string SentText::value_of(std::size_t begin, std::size_t end) const {
  std::string written = text_.substr(begin, end - begin);
  if (syntax_ == Syntax::json) return to_text(parse_json('"' + written + '"').value_or(written));
  if (syntax_ == Syntax::plain) return written;
  if (text_.find('?') < begin) std::ranges::replace(written, '+', ' ');
  return percent_decoded(written);
}

void SentText::replace(std::size_t begin, std::size_t end, const Expression& placeholder) {
  if (JsonTemplate* const* json = std::get_if<JsonTemplate*>(&source_)) {
    splice((*json)->parts, begin, end, placeholder).inside_string = is_in_string(begin);
  } else {
    splice(std::get<Template*>(source_)->parts, begin, end, placeholder);
  }
}

}  // namespace misstep
