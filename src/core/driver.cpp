#include "misstep/core/driver.hpp"

#include <algorithm>
#include <array>

#include "misstep/core/text.hpp"

namespace misstep {

const std::string* find_header(const Headers& headers, std::string_view name) {
  for (const auto& [key, value] : headers) {
    if (equal_ignoring_case(key, name)) return &value;
  }
  return nullptr;
}

Headers without_plumbing(const Headers& headers) {
  static constexpr std::array<std::string_view, 8> plumbing{
      "date",           "server",       "connection",        "keep-alive",
      "content-length", "content-type", "transfer-encoding", "vary"};
  Headers rest;
  for (const auto& header : headers) {
    if (std::ranges::none_of(plumbing, [&](auto name) { return equal_ignoring_case(name, header.first); }))
      rest.push_back(header);
  }
  return rest;
}

void Driver::send_held(const Request& request, const std::function<void(Release)>& ready, Completion done) {
  ready([this, &request, done = std::move(done)] { send(request, done); });
}

void Driver::send_broken(const Request& request, const Break& /*how*/, Completion done) {
  send(request, std::move(done));
}

}  // namespace misstep
