#include "misstep/core/files.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

namespace misstep {

void replace_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft = path.string() + ".part";
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const int cause = errno;
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  std::filesystem::rename(draft, path);
}

}  // namespace misstep
