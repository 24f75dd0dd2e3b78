#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "misstep/campaign/campaign.hpp"
#include "target.hpp"

// What `run`, `soak` and `demo` have in common.
namespace misstep {

struct FuzzingFlags {
  std::string config;
  std::string target;
  std::optional<std::uint64_t> seed;
  std::string duration;
  std::optional<std::uint64_t> most_requests;
  std::optional<std::size_t> most_findings;
  std::optional<std::size_t> jobs;
  std::optional<double> rate;
  std::string mix;
  std::vector<std::string> known;
  std::string out;
  bool resume = false;
  std::string cover;
};

void add_fuzzing_flags(CLI::App& parser, FuzzingFlags& flags);
ExitCode fuzz(const FuzzingFlags& flags);

// Prints findings as they are shrunk, and the summary at the end.
Result fuzz_and_print(Target& target, CampaignOptions options);

}  // namespace misstep
