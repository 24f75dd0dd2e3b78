#pragma once

#include "availability.hpp"
#include "payload.hpp"
#include "reply_rules.hpp"

namespace misstep {

class RequestReader {
 public:
  RequestReader(ConfigReading& reading, const Availability& availability);

  // A request, or a list of them.
  Requests read(const YamlNode& node, Role role, std::span<const EventId> events = {});

 private:
  RequestSpec read_one(const RequestPlace& place);
  void check_keys(const RequestPlace& place);
  void read_options(const YamlNode& node, RequestSpec& spec);
  NamedTemplates headers_for(const RequestPlace& place, const RequestSpec& spec);
  void check_socket_telling(const RequestPlace& place, const RequestSpec& spec);

  ConfigReading& reading_;
  const Availability& availability_;
  ReplyRules rules_;
  HeaderEdits shared_headers_;
  Frame shared_frame_;
};

}  // namespace misstep
