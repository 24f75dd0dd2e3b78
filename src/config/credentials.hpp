#pragma once

#include <initializer_list>
#include <string_view>

#include "misstep/config/config.hpp"

// The one rule for what is a credential. It serves headers, fields, kept values and variables alike, in the
// config and in evidence.
namespace misstep {

enum class Secrecy {
  none,
  password,  // a person chooses it, so a model may try right and wrong ones
  token,     // a system issues it
  declared,  // the config's `secrets` names it
};

Secrecy secrecy_of(const Config& config, std::string_view name);

// Whether a name says "password" or "token", and is not about one, as `token_type` is.
bool is_named_like_a_secret(std::string_view name);

// Whether a name ends in a word such as "id", "type" or "count".
bool is_descriptive(std::string_view name);

// Whether what stands under a name of this secrecy is to be kept from the reader.
bool is_credential(const Config& config, Secrecy secrecy, std::string_view name, std::string_view value);

// One of the usual credential headers, or one that `secrets` names. Quick enough for every exchange.
bool is_known_credential_header(const Config& config, std::string_view name);

// A known one, or one that is named like a secret.
bool is_credential_header(const Config& config, std::string_view name);

// Masking "1" or "true" everywhere would shred the evidence, and hide nothing.
bool is_too_common_to_mask(std::string_view value);

// A plain word or a small number, which unrelated text may well hold too.
bool is_ordinary(std::string_view value);

// Whether the folded `name` holds one of the words.
bool mentions_any(std::string_view name, std::initializer_list<std::string_view> words);

}  // namespace misstep
