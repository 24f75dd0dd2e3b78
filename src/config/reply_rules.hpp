#pragma once

#include "availability.hpp"

namespace misstep {

// Reads how a request's reply is told, kept and read, with what it inherits from the top level.
class ReplyRules {
 public:
  explicit ReplyRules(ConfigReading& reading);

  void read(const RequestPlace& place, RequestSpec& spec);

 private:
  Telling protocol_defaults();
  Telling inherited_by(const RequestPlace& place, const RequestSpec& spec);
  Expression built_in(std::string_view text);
  Telling overlaid(Telling telling, const YamlNode& node);
  std::vector<Read> read_reads(const YamlNode& node, Role role);
  std::vector<Keep> read_keeps(const YamlNode& node);

  ConfigReading& reading_;
  Telling shared_telling_;
  std::vector<Read> shared_reads_;
};

}  // namespace misstep
