#include "document.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/config/config.hpp"
#include "misstep/core/text.hpp"
#include "quotable.hpp"

namespace misstep {
namespace {

YamlNode read_top_level(const std::string& path) {
  const Source file = read_source(path);
  YamlNode top =
      parse_yaml(std::make_shared<SourceFile>(SourceFile{path, file->text, quotable_config(file->text)}));
  Diagnostics diagnostics;
  expect_map(top, "a config", diagnostics);
  diagnostics.throw_if_errors();
  if (top.find("states") != nullptr && top.find("model") == nullptr && top.find("target") == nullptr) {
    throw InputError({top.location.file}, "this is a model, and a config is needed here",
                     fmt::format("'misstep init {}' writes one for it", path));
  }
  return top;
}

}  // namespace

std::filesystem::path folder_of(const Location& location) {
  return std::filesystem::path(location.file->path).parent_path();
}

std::string path_from(const Location& location, const std::string& path) {
  const std::filesystem::path whole = folder_of(location) / path;
  // "a/../b" is "b" unless "a" is a link.
  std::error_code missing;
  const bool same_folder = std::filesystem::equivalent(whole.parent_path() / ".",
                                                       whole.lexically_normal().parent_path() / ".", missing);
  return same_folder ? whole.lexically_normal() : whole;
}

void expect_file(const YamlNode& naming, const std::string& path) {
  std::error_code missing;
  if (std::filesystem::exists(path, missing)) return;
  throw InputError(naming.location, fmt::format("there is no file '{}'", path),
                   "a path is relative to the file that holds it");
}

YamlNode read_config_document(const std::string& path) {
  YamlNode merged = read_top_level(path);
  std::vector<std::string> chain{path};
  for (const YamlNode* extends = nullptr;
       (extends = merged.find("extends")) != nullptr && !extends->is_null();) {
    if (!extends->is_scalar()) throw InputError(extends->location, "'extends' takes the path of one config");
    const std::string base = path_from(extends->location, extends->text);
    expect_file(*extends, base);
    if (std::ranges::any_of(
            chain, [&](const std::string& seen) { return std::filesystem::equivalent(seen, base); })) {
      throw InputError(extends->location,
                       fmt::format("configs extend in a circle: {} → {}", joined(chain, " → "), base));
    }
    chain.push_back(base);
    std::erase_if(merged.entries, [](const YamlEntry& entry) { return entry.key == "extends"; });
    YamlNode top = read_top_level(base);
    for (YamlEntry& entry : top.entries) {
      if (merged.find(entry.key) == nullptr) merged.entries.push_back(std::move(entry));
    }
  }
  return merged;
}

bool is_config_file(const std::string& path) try {
  const std::string extension = lowered(std::filesystem::path(path).extension().string());
  if (extension != ".yaml" && extension != ".yml" && extension != ".json") return false;
  const YamlNode top = parse_yaml(read_source(path));
  return top.find("model") != nullptr || top.find("extends") != nullptr || top.find("target") != nullptr;
} catch (const InputError&) {
  return false;  // whoever reads it as a model reports the same mistake
}

}  // namespace misstep
