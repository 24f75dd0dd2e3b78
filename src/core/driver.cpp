#include "misstep/core/driver.hpp"

#include "misstep/core/text.hpp"

namespace misstep {

const std::string* find_header(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (equal_ignoring_case(key, name)) return &value;
  }
  return nullptr;
}

void Driver::send_held(const Request& request, const std::function<void(Release)>& ready, Completion done) {
  ready([this, &request, done = std::move(done)] { send(request, done); });
}

void Driver::send_broken(const Request& request, const Break& /*how*/, Completion done) {
  send(request, std::move(done));
}

}  // namespace misstep
