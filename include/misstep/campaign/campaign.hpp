#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "misstep/execute/executor.hpp"
#include "misstep/report/finding_file.hpp"
#include "misstep/report/result.hpp"

namespace misstep {

// The file in a run's folder that lists the entities still to be cleaned up.
inline constexpr const char* journal_name = "journal.jsonl";

struct CampaignOptions {
  std::uint64_t seed = 0;
  std::optional<Duration> duration;
  std::optional<std::uint64_t> most_requests;
  std::optional<std::size_t> most_findings;
  std::optional<std::vector<Steps>> plan;  // run once, in place of the search
  std::vector<FindingFile> known;

  std::filesystem::path folder;   // for the reports and the journal; empty writes nothing
  std::optional<Result> resumed;  // what that folder held
  bool target_given = false;

  std::function<void(const Finding&)> on_finding;  // once it is shrunk
  std::function<void(const Result&)> on_progress;  // every second
};

// Fuzzes until a limit is reached or `stop` is requested; then shrinks for a few seconds more, cleans up and
// writes the reports. Throws InputError, after all that, where a reply shows a mistake in the config.
Task<Result> run_campaign(Executor& executor, CampaignOptions options, Stop& stop);

}  // namespace misstep
