#include "config_path.hpp"

#include <algorithm>
#include <optional>

namespace misstep {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path));
}

bool lies_within(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::optional<fs::path> project_around(const fs::path& folder) {
  for (fs::path outer = folder; outer.has_relative_path(); outer = outer.parent_path()) {
    if (fs::exists(outer / ".git")) return outer;
  }
  fs::path current = fs::current_path();
  if (current.has_relative_path() && lies_within(folder, current)) return current;
  return std::nullopt;
}

}  // namespace

std::string config_named_from(const fs::path& file, const std::string& config) {
  if (config.empty()) return {};
  const fs::path folder = real_path(file).parent_path();
  const fs::path whole = real_path(config);
  const std::optional<fs::path> project = project_around(folder);
  return project && lies_within(whole, *project) ? whole.lexically_relative(folder) : whole;
}

std::string config_meant_by(const fs::path& file, const std::string& name) {
  if (name.empty() || fs::path(name).is_absolute()) return name;
  const fs::path folder = real_path(file).parent_path();
  const fs::path literal = (folder / name).lexically_normal();
  const std::optional<fs::path> project = project_around(folder);
  if (!project || !name.starts_with("../") || fs::exists(literal)) return literal;
  std::string_view below = name;
  while (below.starts_with("../")) below.remove_prefix(3);
  for (fs::path outer = folder; lies_within(outer, *project); outer = outer.parent_path()) {
    if (fs::exists(outer / below)) return outer / below;
  }
  return literal;
}

}  // namespace misstep
