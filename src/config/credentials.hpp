#pragma once

#include <initializer_list>
#include <string_view>

#include "misstep/config/config.hpp"

namespace misstep {

// One of the usual credential headers, or one that the config's `secrets` names.
bool is_credential_header(const Config& config, std::string_view name);

// Whether a field or a variable is named like a password or a token.
bool is_named_like_a_secret(std::string_view name);

// Whether the folded `name` holds one of the words.
bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace misstep
