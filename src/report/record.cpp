#include "record.hpp"

#include <fmt/core.h>

namespace misstep {

InputError Malformed::in(const Source& file) const {
  return {Location{file}, key.empty() ? "expected " + wanted : fmt::format("'{}' must be {}", key, wanted),
          "the file was changed or damaged after misstep wrote it"};
}

void expect_known_version(const Value& version, const Location& location) {
  const std::int64_t* number = version.if_integer();
  if (number == nullptr || *number < 1) {
    throw InputError(location, "'version' must be a format version",
                     fmt::format("write version: {}", format_version));
  }
  if (*number > format_version) {
    throw InputError(location,
                     fmt::format("this file has format version {}, and this misstep reads up to version {}",
                                 *number, format_version),
                     "a newer misstep wrote it: upgrade this one");
  }
}

}  // namespace misstep
