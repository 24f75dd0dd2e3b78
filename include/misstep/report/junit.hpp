#pragma once

#include <optional>
#include <span>
#include <string>

#include "misstep/report/result.hpp"

namespace misstep {

// One finding file, replayed.
struct Replayed {
  std::string path;
  Duration elapsed{};
  std::optional<Finding> failure;
  std::string trouble;  // why it could not be judged
};

std::string junit_xml(const Result& result);
std::string junit_xml(std::span<const Replayed> replays);

}  // namespace misstep
