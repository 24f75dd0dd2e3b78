#pragma once

#include <filesystem>
#include <string_view>

namespace misstep {

// Writes beside `path` and renames, so that a reader or a crash sees the old file or the new one, whole.
// Throws std::system_error, and then leaves the old file as it was.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace misstep
