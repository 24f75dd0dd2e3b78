#pragma once

#include <filesystem>
#include <string>

namespace misstep {

// Makes misstep-out/NAME, or NAME-2 and so on where that is taken.
std::filesystem::path new_output_folder(const std::string& name);

// The folder that --out names, or else a new one that is named after `subject` and the time.
std::filesystem::path output_folder(const std::string& out_flag, const std::string& subject);

}  // namespace misstep
