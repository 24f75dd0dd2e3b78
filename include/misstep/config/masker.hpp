#pragma once

#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace misstep {

inline constexpr std::string_view masked_text = "***";

// Finds known texts under any mix of URL, form, JSON and HTML escapes, and inside base64 at any alignment.
class Masker {
 public:
  // Each source forgets its oldest secrets by itself, so that a flood of cookies cannot push out a token.
  // A guess rests on nothing but the name of a field.
  enum class Source { config, login, traffic, guess };

  // A short secret is masked only where it stands as a word of its own.
  void add(std::string_view secret, Source source);
  bool was_added_lately(std::string_view secret, Source source) const;
  bool holds(std::string_view text, Source source) const;

  // The first `most_bytes` of `text`, masked. A secret that the cut would split is masked too, as are
  // the stretches in `also`.
  using Stretch = std::pair<std::size_t, std::size_t>;
  std::string mask(std::string_view text, std::size_t most_bytes = std::string_view::npos,
                   std::span<const Stretch> also = {}) const;

 private:
  using Texts = std::set<std::string, std::less<>>;
  struct Generation {
    Texts secrets;
    Texts spellings;
    std::size_t bytes = 0;
  };
  struct Generations {
    Generation newer, older;
  };

  static std::vector<bool> secret_bytes(std::string_view text, std::span<const Generations> sources);

  std::array<Generations, 4> sources_;
  std::size_t longest_ = 0;
};

}  // namespace misstep
