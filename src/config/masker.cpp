#include "misstep/config/masker.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "escapes.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

constexpr std::size_t shortest_inside_a_word = 8;
constexpr std::size_t most_bytes_of_a_generation = std::size_t{1} << 20;
constexpr std::size_t bytes_of_a_set_node = 80;

// Makes the two base64 alphabets alike, and a form's "+" like a space.
std::string levelled(std::string text) {
  for (char& letter : text) {
    if (letter == ' ' || letter == '-') letter = '+';
    if (letter == '_') letter = '/';
  }
  return text;
}

// The base64 letters that depend on the secret alone, where `offset` bytes of something else come first.
std::string base64_core(std::string_view secret, std::size_t offset) {
  const std::string encoded = to_base64(std::string(offset, '\0').append(secret));
  const std::size_t first = (offset * 8 + 5) / 6;
  return encoded.substr(first, (offset + secret.size()) * 8 / 6 - first);
}

std::vector<std::string> spellings_of(std::string_view secret) {
  std::string encoded = to_base64(secret);
  std::erase(encoded, '=');
  std::vector<std::string> spellings{std::string(secret), std::move(encoded)};
  for (const std::size_t offset : {0, 1, 2}) {
    std::string core = base64_core(secret, offset);
    if (core.size() >= shortest_inside_a_word) spellings.push_back(std::move(core));
  }
  return spellings;
}

bool stands_alone(std::string_view text, std::size_t place, std::size_t length) {
  const auto is_letter = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  return (place == 0 || !is_letter(place - 1)) && !is_letter(place + length);
}

// In sorted order, the longest spelling that opens a text is its neighbour, or opens what the two share.
std::size_t longest_spelling_at(const std::set<std::string, std::less<>>& spellings, std::string_view text,
                                std::size_t place) {
  for (std::string_view rest = text.substr(place); !rest.empty();) {
    const auto after = spellings.upper_bound(rest);
    if (after == spellings.begin()) break;
    const std::string& before = *std::prev(after);
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(before, rest).in2 - rest.begin());
    const bool whole = shared == before.size();
    if (whole && (shared >= shortest_inside_a_word || stands_alone(text, place, shared))) return shared;
    rest = rest.substr(0, whole ? shared - 1 : shared);
  }
  return 0;
}

// Servers often quote the start of a token, and cut off the rest.
std::size_t cut_spelling_at(const std::set<std::string, std::less<>>& spellings, std::string_view text,
                            std::size_t place) {
  constexpr std::size_t shortest = 12;
  const std::string_view rest = text.substr(place);
  if (rest.size() < shortest || !stands_alone(text, place, rest.size())) return 0;
  const auto spelling = spellings.lower_bound(rest.substr(0, shortest));
  if (spelling == spellings.end()) return 0;
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(*spelling, rest).in2 - rest.begin());
  const bool is_cut =
      shared >= shortest && stands_alone(text, place, shared) && spelling->find("://") == std::string::npos;
  return is_cut ? shared : 0;
}

}  // namespace

void Masker::add(std::string_view secret, Source source) {
  if (secret.empty() || was_added_lately(secret, source)) return;
  auto& [newer, older] = sources_[static_cast<std::size_t>(source)];
  if (source != Source::config && newer.bytes > most_bytes_of_a_generation) older = std::exchange(newer, {});
  newer.secrets.emplace(secret);
  newer.bytes += secret.size() + bytes_of_a_set_node;
  for (std::string& spelling : spellings_of(secret)) {
    longest_ = std::max(longest_, spelling.size());
    newer.bytes += spelling.size() + bytes_of_a_set_node;
    newer.spellings.insert(levelled(std::move(spelling)));
  }
}

bool Masker::was_added_lately(std::string_view secret, Source source) const {
  return sources_[static_cast<std::size_t>(source)].newer.secrets.contains(secret);
}

bool Masker::holds(std::string_view text, Source source) const {
  const Generations& generations = sources_[static_cast<std::size_t>(source)];
  if (generations.newer.secrets.empty()) return false;
  const std::vector<bool> secret = secret_bytes(text, {&generations, 1});
  return std::find(secret.begin(), secret.end(), true) != secret.end();
}

std::vector<bool> Masker::secret_bytes(std::string_view text, std::span<const Generations> sources) {
  std::vector<bool> secret(text.size());
  for (const Unescaped& view : unescaped_views(text)) {
    const std::string level = levelled(view.text);
    std::size_t marked = 0;
    for (std::size_t place = 0; place < level.size(); ++place) {
      std::size_t length = 0;
      for (const auto& [newer, older] : sources) {
        length = std::max({length, longest_spelling_at(newer.spellings, level, place),
                           longest_spelling_at(older.spellings, level, place),
                           cut_spelling_at(newer.spellings, level, place)});
      }
      if (length == 0) continue;
      for (marked = std::max(marked, view.origins[place]); marked < view.origins[place + length]; ++marked) {
        secret[marked] = true;
      }
    }
  }
  return secret;
}

std::string Masker::mask(std::string_view text, std::size_t most_bytes, std::span<const Stretch> also) const {
  constexpr std::size_t most_bytes_of_an_escaped_byte = 18;
  const std::size_t shown = std::min(text.size(), most_bytes);
  if (longest_ == 0 && also.empty()) return std::string(text.substr(0, shown));
  std::vector<bool> secret =
      secret_bytes(text.substr(0, shown + longest_ * most_bytes_of_an_escaped_byte), sources_);
  for (const auto& [begin, end] : also) {
    for (std::size_t place = begin; place < std::min(end, shown); ++place) secret[place] = true;
  }
  std::string masked;
  for (std::size_t place = 0; place < shown; ++place) {
    if (!secret[place]) {
      masked += text[place];
    } else if (place == 0 || !secret[place - 1]) {
      masked += masked_text;
    }
  }
  return masked;
}

}  // namespace misstep
