#include <unistd.h>

#include "console.hpp"
#include "misstep/campaign/replay.hpp"
#include "misstep/report/run_folder.hpp"
#include "misstep/report/terminal.hpp"
#include "output_folder.hpp"
#include "replaying.hpp"
#include "target.hpp"

namespace misstep {
namespace {

struct ShrinkFlags : ReplayFlags {
  std::string path;
  std::string out;
};

ExitCode shrink_file(const ShrinkFlags& flags) {
  if (!flags.out.empty() && std::filesystem::exists(std::filesystem::path(flags.out) / "report.json")) {
    throw InputError({}, flags.out + " holds the results of a run, whose finding would be overwritten",
                     "choose another --out");
  }
  const FindingFile file = read_finding_file(flags.path);
  const std::string config_path = config_path_for(file, flags);
  start_logging();
  Target target(load_config_to_run(config_path, flags.target));
  const Replayed replayed = target.run(shrink_finding(target.executor(), file, flags.times, target.stop()));
  if (!replayed.failure) {
    print_outcome(replayed);
    return replayed.trouble.empty() ? ExitCode::nothing_found : ExitCode::too_little_judged;
  }
  // The user's own file stays as it is.
  const std::filesystem::path folder = output_folder(flags.out, "shrunk");
  write_finding(folder, *replayed.failure, std::filesystem::absolute(config_path).lexically_normal());
  print_result(finding_text(
      *replayed.failure, finding_path(folder, *replayed.failure), style_of(STDOUT_FILENO),
      target.executor().secrets().mask(flags.target.empty() ? "" : target.config().endpoint.text)));
  return ExitCode::findings;
}

}  // namespace

Action declare_shrink(CLI::App& parser) {
  const auto flags = std::make_shared<ShrinkFlags>();
  parser.add_option("finding", flags->path, "A saved or hand-written finding file")
      ->required()
      ->type_name("FILE");
  add_replay_flags(parser, *flags);
  parser
      .add_option("--out", flags->out,
                  "Where the shrunk finding goes; by default a new folder under misstep-out/")
      ->type_name("DIR");
  return [flags] { return shrink_file(*flags); };
}

}  // namespace misstep
