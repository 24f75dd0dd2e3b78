#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>

#include "misstep/config/config.hpp"

namespace misstep {

// One template of a request, seen as a single text, in which a stretch can give way to a placeholder.
class SentText {
 public:
  enum class Syntax { plain, line, url, json };  // a line takes no value with a line break

  SentText(Template& text, Syntax syntax);
  explicit SentText(JsonTemplate& json);

  // As it was at first. Each placeholder is one byte.
  const std::string& text() const { return text_; }
  std::vector<Expression> placeholders_in(std::size_t begin, std::size_t end) const;
  // What a stretch stands for, where its placeholders give `constants`.
  std::string value_of(std::size_t begin, std::size_t end, std::span<const std::string> constants = {}) const;
  // What a placeholder must give to send the very same bytes as a stretch.
  struct StandIn {
    std::string value;
    bool is_escaped = false;  // as in Template::Part
  };
  // `value` is what the stretch stands for. Nothing where no placeholder would do.
  std::optional<StandIn> stand_in_for(std::size_t begin, std::size_t end, const std::string& value) const;
  bool is_json_number(std::size_t place) const { return syntax_ == Syntax::json && !is_in_string(place); }

  // Later stretches must be replaced first.
  void replace(std::size_t begin, std::size_t end, const Expression& placeholder, bool is_escaped);

 private:
  template <typename Part>
  void flatten(const std::vector<Part>& parts);
  bool can_give_way(std::size_t begin, std::size_t end, const std::string& value) const;
  bool is_in_string(std::size_t place) const;
  std::string decoded(std::size_t begin, std::size_t end) const;
  std::string encoded(const std::string& value) const;
  std::vector<std::pair<std::size_t, std::size_t>> literals_in(std::size_t begin, std::size_t end) const;

  std::variant<Template*, JsonTemplate*> source_;
  Syntax syntax_;
  std::string text_;
  std::map<std::size_t, Expression> placeholders_;  // by their place in the text
};

}  // namespace misstep
