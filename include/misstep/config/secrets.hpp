#pragma once

#include <string>
#include <string_view>

#include "misstep/config/binding.hpp"
#include "misstep/config/masker.hpp"

namespace misstep {

// Knows the secrets of a run, and takes them out of text. Memory stays bounded: those of the config are kept
// for good, and of those learned from traffic, the latest few thousand.
class Secrets {
 public:
  explicit Secrets(const Config& config);

  // A value that `login` kept: every text and number in it.
  void add(const Value& secret);
  // The credential headers and cookies of an exchange, and what the config's `secrets` expressions find in
  // its reply. Called for every exchange, so it is quick where there is nothing new.
  void learn(const Request& request, const ReplyScope& reply);

  // Also masks each secret's base64, URL and JSON spellings.
  std::string mask(std::string_view text) const;

  // A request or a reply as evidence: masked, printable, and cut to a few thousand bytes.
  std::string show(const Request& request) const;
  std::string show(const Reply& reply) const;

 private:
  void learn_header(std::string_view name, std::string_view value);
  std::string show_headers(const Headers& headers) const;
  std::string show_text(std::string_view text) const;

  const Config& config_;
  Masker masker_;
};

}  // namespace misstep
