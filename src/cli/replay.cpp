#include "misstep/campaign/replay.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

#include "console.hpp"
#include "misstep/core/files.hpp"
#include "misstep/core/text.hpp"
#include "misstep/report/terminal.hpp"
#include "replaying.hpp"
#include "target.hpp"

namespace misstep {
namespace {

struct ReplayOptions : ReplayFlags {
  std::vector<std::string> paths;
  std::string junit;
};

ExitCode replay_all(const ReplayOptions& options) {
  std::vector<FindingFile> files;
  for (const std::string& path : finding_paths(options.paths)) files.push_back(read_finding_file(path));
  if (files.empty()) throw InputError({}, "there is no finding file in " + joined(options.paths, ", "));
  start_logging();

  std::vector<Replayed> replays;
  std::optional<Target> target;
  std::string config_path;
  for (const FindingFile& file : files) {
    if (target && target->was_interrupted()) break;
    if (const std::string path = config_path_for(file, options); path != config_path) {
      config_path = path;
      target.emplace(load_config_to_run(path, options.target));
    }
    const Replayed& replayed = replays.emplace_back(
        target->run(replay_finding(target->executor(), file, options.times, target->stop())));
    if (replayed.failure) {
      print_result(fmt::format("failed      {}\n\n{}", printable(file.path),
                               replay_text(*replayed.failure, "", style_of(STDOUT_FILENO))));
    } else {
      print_outcome(replayed);
    }
  }
  if (!options.junit.empty()) replace_file(options.junit, junit_xml(replays));

  const auto failed =
      std::ranges::count_if(replays, [](const Replayed& each) { return each.failure.has_value(); });
  const auto passed = std::ranges::count_if(
      replays, [](const Replayed& each) { return !each.failure && each.trouble.empty(); });
  const auto unjudged = std::ssize(files) - failed - passed;
  print_result(fmt::format("Replayed {}: {} passed, {} failed{}.\n", files.size(), passed, failed,
                           unjudged > 0 ? fmt::format(", {} not judged", unjudged) : ""));
  return failed > 0     ? ExitCode::findings
         : unjudged > 0 ? ExitCode::too_little_judged
                        : ExitCode::nothing_found;
}

}  // namespace

Action declare_replay(CLI::App& parser) {
  const auto options = std::make_shared<ReplayOptions>();
  parser.add_option("findings", options->paths, "Finding files, or folders of them")
      ->required()
      ->type_name("PATH");
  add_replay_flags(parser, *options);
  parser.add_option("--junit", options->junit, "Also write the outcome as JUnit XML")->type_name("FILE");
  return [options] { return replay_all(*options); };
}

}  // namespace misstep
