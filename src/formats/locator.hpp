#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

// The places of offsets into a text, asked for in rising order.
class Locator {
 public:
  Locator(Source source, std::string_view text) : text_(text), location_{std::move(source), 1, 1} {}

  const Location& at(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  Location location_;
};

// Those that are not blank, trimmed.
std::vector<Phrase> lines_of(const Source& source);

}  // namespace misstep
