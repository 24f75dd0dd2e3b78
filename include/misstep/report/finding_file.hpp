#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/core/yaml.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// A saved or hand-written finding, as far as replaying it needs.
struct FindingFile {
  std::string path;
  std::string config;  // resolved from the file's folder; empty where the file names none
  YamlNode steps;      // for read_steps(), once the model is known
  std::optional<FaultKind> kind;
  std::string state;
  std::string event;
  int reproduced = 0;
  int tries = 0;
  // From the evidence: the time before each step's first request, and that after the last step's.
  std::vector<Duration> gaps;
};

// Throws InputError.
FindingFile read_finding_file(const std::string& path);

// The finding files that these paths stand for, in order. A run's folder stands for its findings/.
std::vector<std::string> finding_paths(std::span<const std::string> paths);

// The text of the file that will be saved at `path`.
std::string finding_yaml(const Finding& finding, const std::string& config, const std::string& path);

}  // namespace misstep
