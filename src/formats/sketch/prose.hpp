#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// The free text of tables and diagrams.
namespace misstep {

// Without outer spaces, no-break and zero-width ones included, and with each inner run of them made one.
std::string tidied(std::string_view text);

// Without HTML, Creole and entities. A `<br>` becomes a line feed.
std::string without_markup(std::string text);

// Names match whatever their case and outer spaces.
std::string name_key(std::string_view name);

// The non-empty parts between any of `separators` that stand outside brackets and quotes.
std::vector<std::string> split_outside_brackets(std::string_view text,
                                                std::initializer_list<std::string_view> separators);

// `event [guard] / action`
struct Label {
  std::string event;
  std::string guard;
  std::string action;
};
Label parse_label(std::string_view text);

}  // namespace misstep
