#pragma once

#include <optional>
#include <string_view>

#include <boost/locale/utf.hpp>

namespace misstep {

// Takes one character off the front of `bytes`, or else one stray byte, and then gives nothing.
inline std::optional<char32_t> take_character(std::string_view& bytes) {
  namespace utf = boost::locale::utf;
  const char* end = bytes.begin();
  const utf::code_point point = utf::utf_traits<char>::decode(end, bytes.end());
  const bool valid = point != utf::illegal && point != utf::incomplete;
  bytes.remove_prefix(valid ? static_cast<std::size_t>(end - bytes.begin()) : 1);
  return valid ? std::optional<char32_t>(point) : std::nullopt;
}

}  // namespace misstep
