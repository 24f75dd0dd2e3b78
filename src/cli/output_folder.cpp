#include "output_folder.hpp"

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/core/time.hpp"

namespace misstep {

std::filesystem::path new_output_folder(const std::string& name) {
  const std::string stem = "misstep-out/" + name;
  std::string folder = stem;
  for (int number = 2; !std::filesystem::create_directories(folder); ++number)
    folder = fmt::format("{}-{}", stem, number);
  return folder;
}

std::filesystem::path output_folder(const std::string& out_flag, const std::string& subject) {
  if (!out_flag.empty()) return out_flag;
  std::string stamp = timestamp_now();
  std::erase_if(stamp, [](char letter) { return letter == '-' || letter == ':'; });
  return new_output_folder(slug(subject) + "-" + stamp);
}

}  // namespace misstep
