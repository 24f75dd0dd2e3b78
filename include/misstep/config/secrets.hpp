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
  // The usual credential headers and the cookies of an exchange, and what secret `keep`s and the config's
  // `secrets` expressions find in its reply. Called for every exchange, so it is quick where there is nothing
  // new.
  void learn(const Request& request, const ReplyScope& reply);

  // Learns the fields and headers that are named like credentials, so that their echoes are masked too. It
  // reads all of the exchange, so it is only for those that become evidence.
  void study(const Request& request, const Reply& reply) const;

  // Masks what is known, also in its base64, URL and JSON spellings, and what the text names as a credential.
  std::string mask(std::string_view text) const;
  // Masks only values that have been learned, so a plain word under the name of a credential stays readable.
  std::string mask_known(std::string_view text) const;
  // Whether an id holds a secret. One that is only guessed does not count, nor a UUID that `login` kept.
  bool is_secret_even_as_an_id(std::string_view text) const;

  // A request or a reply as evidence: masked, printable, and cut to a few thousand bytes.
  std::string show(const Request& request) const;
  std::string show(const Reply& reply) const;

 private:
  std::vector<Masker::Stretch> credentials_in(std::string_view text) const;
  void learn_header(std::string_view name, std::string_view value);
  void study(std::string_view text) const;
  std::string mask(std::string_view text, std::size_t most_bytes) const;
  std::string show_headers(const Headers& headers) const;
  std::string show_text(std::string_view text) const;

  const Config& config_;
  mutable Masker masker_;  // whoever shows evidence may add to what is masked, and change nothing else
  Masker ids_;             // the latest values that were kept as ids, from fields named like credentials
};

}  // namespace misstep
