#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "misstep/config/binding.hpp"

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
  const Config& config_;
  std::vector<std::string> lasting_;
  std::deque<std::string> learned_;
};

}  // namespace misstep
