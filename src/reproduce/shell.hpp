#pragma once

#include <string>
#include <string_view>

#include "misstep/core/text.hpp"

namespace misstep {

// Lines of comment that no text can break out of.
std::string shell_comment(std::string_view text);

// Builds one word from literal text and expansions.
class ShellWord {
 public:
  void add_text(std::string_view text);
  void add_expansion(std::string_view expansion);  // such as "$TARGET"

  std::string spelled() const;

 private:
  std::string spelled_;  // but for the text that came last
  std::string text_;
};

}  // namespace misstep
