#include "keeps.hpp"

#include <algorithm>

#include "misstep/core/text.hpp"
#include "reading.hpp"

namespace misstep {
namespace {

struct PlacedRequest {
  Role role;
  RequestSpec* spec;
};

std::vector<PlacedRequest> all_requests(Config& config) {
  std::vector<PlacedRequest> all;
  const auto add = [&](Role role, Requests& requests) {
    for (RequestSpec& spec : requests) all.push_back({role, &spec});
  };
  for (const auto& [role, requests] : requests_by_role(config)) add(role, *requests);
  for (EventBinding& event : config.events) add(Role::event, event.requests);
  if (config.greeting) all.push_back({Role::greeting, &*config.greeting});
  return all;
}

bool is_the_location_header(const Term& term) {
  return term.kind == Term::Kind::index && term.operands[0].kind == Term::Kind::name &&
         term.operands[0].name == "header" &&
         equal_ignoring_case(to_text(term.operands[1].literal), "Location");
}

// A Location that opens no URL may well be a bare id, and so is kept as it came.
bool opens_a_url(std::span<const PlacedRequest> requests, const std::string& name) {
  return std::ranges::any_of(requests, [&](const PlacedRequest& request) {
    const std::vector<Template::Part>& parts = request.spec->send.parts;
    return !parts.empty() && parts.front().literal.empty() && parts.front().placeholder &&
           parts.front().placeholder->uses(name);
  });
}

// Entities have credentials of their own where another request keeps the name without spending it, or where
// `create` keeps it and some event then sends it as one that lasts.
bool comes_only_from_setup(std::span<const PlacedRequest> requests, KeptId name, const std::string& text) {
  std::set<Role> keepers;
  bool lasts = false;
  for (const auto& [role, spec] : requests) {
    const auto keep = std::ranges::find(spec->keeps, name, &Keep::name);
    if (keep == spec->keeps.end()) {
      lasts = lasts || (role == Role::event && spec->uses(text));
      continue;
    }
    if (role != Role::setup && !keep->is_spent) return false;
    keepers.insert(role);
  }
  return keepers.contains(Role::setup) && !(keepers.contains(Role::create) && lasts);
}

}  // namespace

void mark_keeps(Config& config) {
  const std::vector<PlacedRequest> requests = all_requests(config);
  for (const auto& [role, spec] : requests) {
    for (Keep& keep : spec->keeps) {
      const std::string& name = config.kept_names[keep.name];
      const bool is_credential = keep.sort >= Keep::Sort::likely_secret;
      if (is_credential || role == Role::login) config.secret_keeps.insert(keep.name);
      keep.may_lack = role == Role::observe;
      keep.is_spent = is_credential && spec->uses(name);
      keep.is_followed_location = config.endpoint.is_http() && is_the_location_header(keep.value.root()) &&
                                  opens_a_url(requests, name);
    }
  }
  for (const auto& [role, spec] : requests) {
    for (Keep& keep : spec->keeps)
      keep.is_the_sequences =
          keep.is_spent && comes_only_from_setup(requests, keep.name, config.kept_names[keep.name]);
  }
}

}  // namespace misstep
