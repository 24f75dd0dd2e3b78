#pragma once

#include <string>
#include <string_view>

namespace misstep {

// Any bytes as text for HTML or XML, in an element or in a quoted attribute.
std::string markup_escaped(std::string_view bytes);

}  // namespace misstep
