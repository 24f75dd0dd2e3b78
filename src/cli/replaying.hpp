#pragma once

#include <optional>
#include <string>

#include "command.hpp"
#include "misstep/report/finding_file.hpp"
#include "misstep/report/junit.hpp"

// What `replay` and `shrink` have in common.
namespace misstep {

struct ReplayFlags {
  std::string target;
  std::string config;
  std::optional<int> times;
};

void add_replay_flags(CLI::App& parser, ReplayFlags& flags);

// The config that the flags or else the file name. Throws InputError.
std::string config_path_for(const FindingFile& file, const ReplayFlags& flags);

// Prints how a file that did not fail fared.
void print_outcome(const Replayed& replayed);

}  // namespace misstep
