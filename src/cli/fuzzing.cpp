#include "fuzzing.hpp"

#include <random>
#include <set>

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/file.h>
#include <unistd.h>

#include "console.hpp"
#include "flags.hpp"
#include "misstep/core/text.hpp"
#include "misstep/plan/plan.hpp"
#include "misstep/report/run_folder.hpp"
#include "misstep/report/terminal.hpp"
#include "output_folder.hpp"

namespace misstep {
namespace {

std::string shown(Target& target) {
  return target.executor().secrets().mask(target.config().endpoint.text);
}

// The lock goes with the process, so that two runs never share a folder and a killed one blocks nothing.
void claim_folder(const std::filesystem::path& folder) {
  if (std::filesystem::exists(folder) && !std::filesystem::is_directory(folder))
    throw InputError({}, fmt::format("--out needs a folder, and {} is a file", folder.string()));
  std::filesystem::create_directories(folder);
  if (flock(open(folder.c_str(), O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError({}, fmt::format("another run is using {}", folder.string()));
  }
}

void choose_folder(const FuzzingFlags& flags, CampaignOptions& options) {
  if (flags.resume && flags.out.empty())
    throw InputError({}, "--resume needs the folder of the run", "add --out DIR");
  options.folder = output_folder(flags.out, std::filesystem::path(flags.config).stem());
  claim_folder(options.folder);
  if (!std::filesystem::exists(options.folder / "report.json")) return;
  if (!flags.resume) {
    throw InputError({}, fmt::format("{} holds the results of another run", flags.out),
                     "choose another --out, or go on with that run by `misstep soak --resume`");
  }
  options.resumed = read_run_folder(options.folder);
}

// On another target, the ids in the journal may be those of other people's entities.
void require_same_target(Target& target, const CampaignOptions& options) {
  const std::filesystem::path journal = options.folder / journal_name;
  if (!options.resumed || options.resumed->target == shown(target) || !std::filesystem::exists(journal))
    return;
  throw InputError({},
                   fmt::format("the run to be resumed left entities on {}, and the target is now {}",
                               printable(options.resumed->target), shown(target)),
                   fmt::format("give the same --target, or remove {} to leave them there", journal.string()));
}

std::optional<Duration> duration_of(const FuzzingFlags& flags) {
  if (flags.duration.empty()) {
    return flags.most_requests || !flags.cover.empty() ? std::nullopt
                                                       : std::optional<Duration>(std::chrono::seconds(30));
  }
  const std::optional<Duration> duration = parse_duration(flags.duration);
  if (!duration)
    throw InputError({}, fmt::format("--for {} is not a duration", flags.duration),
                     "write it like 30s, 15m or 8h");
  return duration;
}

}  // namespace

void add_fuzzing_flags(CLI::App& parser, FuzzingFlags& flags) {
  constexpr std::uint64_t largest_exact_in_json = (std::uint64_t{1} << 53U) - 1;
  parser.add_option("config", flags.config, "The config file")->required()->type_name("FILE");
  add_target_flag(parser, flags.target);
  parser.add_option("--seed", flags.seed, "Fix the search's choices")
      ->type_name("N")
      ->check(between(std::uint64_t{0}, largest_exact_in_json));
  parser.add_option("--for", flags.duration, "How long to fuzz, such as 30s or 8h")->type_name("DURATION");
  parser.add_option("--max-requests", flags.most_requests, "Stop after this many requests")
      ->type_name("N")
      ->check(between(std::uint64_t{1}, largest_exact_in_json));
  parser.add_option("--max-findings", flags.most_findings, "Stop once this many findings are shrunk")
      ->type_name("N")
      ->check(between(1, 200));
  parser.add_option("--jobs", flags.jobs, "Sequences at once")->type_name("N")->check(between(1, 4096));
  parser.add_option("--rate", flags.rate, "Requests a second; 0 is no limit")
      ->type_name("N")
      ->check(between(0.0, 1e7));
  parser.add_option("--mix", flags.mix, "Weights of step kinds, such as race=0,wait=2")->type_name("WEIGHTS");
  parser.add_option("--known", flags.known, "Findings that are counted but do not fail the run")
      ->type_name("DIR")
      ->allow_extra_args(false);
  parser.add_option("--out", flags.out, "Where results go; by default a new folder under misstep-out/")
      ->type_name("DIR");
}

Result fuzz_and_print(Target& target, CampaignOptions options) {
  const TerminalStyle style = style_of(STDOUT_FILENO);
  const std::filesystem::path folder = options.folder;
  const std::string shown_target = shown(target);
  const std::string target_flag = options.target_given ? shown_target : "";
  std::set<std::string> printed;
  const auto print_finding = [&](const Finding& finding) {
    if (!finding.known && printed.insert(finding.id).second)
      print_result(finding_text(finding, finding_path(folder, finding), style, target_flag));
  };
  const Mix mix = options.plan ? Mix{.race = 0, .interrupt = 0} : target.config().mix;
  options.on_finding = print_finding;
  options.on_progress = show_progress;
  start_logging(folder);
  spdlog::info("fuzzing {} at {}, seed {}", printable(target.config().model->name), shown_target,
               options.seed);
  Result result = target.run(run_campaign(target.executor(), std::move(options), target.stop()));
  std::ranges::for_each(result.findings, print_finding);
  // What was turned off is no gap.
  std::erase_if(result.coverage, [&](const CoverageSet& set) {
    return (set.name == "raced" && mix.race == 0) || (set.name == "interrupted" && mix.interrupt == 0);
  });
  print_result(summary_text(result, folder, style));
  if (!result.trouble.empty()) spdlog::error("error: {}", result.trouble);
  return result;
}

ExitCode fuzz(const FuzzingFlags& flags) {
  Config config = load_config_to_run(flags.config, flags.target);
  config.jobs = flags.jobs.value_or(config.jobs);
  config.rate = flags.rate.value_or(config.rate);
  if (!flags.mix.empty()) config.mix = with_weights(config.mix, flags.mix);

  CampaignOptions options{.seed = flags.seed.value_or(std::random_device()()),
                          .duration = duration_of(flags),
                          .most_requests = flags.most_requests,
                          .most_findings = flags.most_findings,
                          .target_given = !flags.target.empty()};
  if (!flags.cover.empty()) options.plan = make_plan(*config.model, parse_criterion(flags.cover)).sequences;
  for (const std::string& path : finding_paths(flags.known)) options.known.push_back(read_finding_file(path));
  Target target(std::move(config));
  choose_folder(flags, options);
  require_same_target(target, options);
  return static_cast<ExitCode>(conclusion_of(fuzz_and_print(target, std::move(options))));
}

}  // namespace misstep
