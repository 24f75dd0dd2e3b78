#pragma once

#include <map>
#include <string>

#include "translation.hpp"

namespace misstep {

// The script's functions that each send one request.
class RequestFunctions {
 public:
  explicit RequestFunctions(const Config& config);

  // The name of the function for a request as it is sent in `context`. It is named after `purpose`.
  std::string function_for(const RequestSpec& spec, const RequestContext& context, std::string_view purpose);
  KeptKeys keys_needed(const RequestSpec& spec, const RequestContext& context) const;
  // Whether the requests so far have kept all that this one needs.
  bool can_send(const RequestSpec& spec, const RequestContext& context) const;

  const std::string& functions() const { return functions_; }
  // The jq definitions that say how the reply to each is read.
  std::string rules() const;

 private:
  std::string telling_for(const RequestSpec& spec, const Translation& translation);
  std::string reading_for(const RequestSpec& spec, EntityId entity, const Translation& translation);

  const Config& config_;
  KeptKeys kept_;
  std::map<std::string, std::string> names_by_text_;
  std::map<std::string, int> uses_of_name_;
  std::string functions_, tellings_, readings_;
};

// The lines that send a request.
std::string sending_lines(const RequestSpec& spec, const Config& config, const Translation& translation);

}  // namespace misstep
