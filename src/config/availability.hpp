#pragma once

#include <vector>

#include "misstep/config/role.hpp"
#include "reading.hpp"

// When each request of a config is sent, and so which names have a value by then.
namespace misstep {

// The request, or list of them, of any role but `event`.
const YamlNode* node_of(const YamlNode& top, Role role);

struct RequestPlace {
  Role role = Role::event;
  const YamlNode* node = nullptr;
  std::span<const EventId> events;  // the ones that the request serves
};

class Availability {
 public:
  // Finds every `keep`, and gives the config its kept names.
  explicit Availability(ConfigReading& reading);

  // Why a placeholder is sure to be null at a place. Nothing where it may have a value.
  std::optional<Diagnostic> lack(const Expression& placeholder, const RequestPlace& place) const;

 private:
  struct Keeper {
    std::string name;
    RequestPlace place;
  };

  void add_keepers(Role role, const YamlNode& requests);
  std::optional<Diagnostic> lack(const Term& term, const RequestPlace& place) const;
  std::optional<Diagnostic> lack_of_name(const std::string& name, const RequestPlace& place) const;

  ConfigReading& reading_;
  std::vector<Keeper> keepers_;
};

}  // namespace misstep
