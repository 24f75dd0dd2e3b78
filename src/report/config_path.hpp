#pragma once

#include <filesystem>
#include <string>

// How a stored file names its config. Inside one project (a git work tree, or else the current folder) the
// name is relative, so that the project can be committed and checked out elsewhere. Otherwise it is absolute.
namespace misstep {

std::string config_named_from(const std::filesystem::path& file, const std::string& config);

// The reverse. A file that was moved within its project still finds its config.
std::string config_meant_by(const std::filesystem::path& file, const std::string& name);

}  // namespace misstep
