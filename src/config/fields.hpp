#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "credentials.hpp"

// Finds named values in a text of any format, which may be cut short or malformed.
namespace misstep {

struct Field {
  std::string name;
  Secrecy secrecy = Secrecy::none;
  std::size_t begin = 0;  // of the value, without its quotes
  std::size_t end = 0;

  std::string_view value_in(std::string_view text) const { return text.substr(begin, end - begin); }
};

enum class WantedFields { secret, all };

// Knows "name": value, name=value, name: "value", <name>value, a line that opens with "name:", and the
// password in a URL. A list or an object under a secret name gives a field for each value in it.
std::vector<Field> fields_of(const Config& config, std::string_view text,
                             WantedFields wanted = WantedFields::secret);

// What follows a word such as AUTH or PASS in a socket's lines.
std::vector<Field> sign_in_operands(std::string_view text);

}  // namespace misstep
