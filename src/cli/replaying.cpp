#include "replaying.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "flags.hpp"
#include "misstep/core/text.hpp"

namespace misstep {

void add_replay_flags(CLI::App& parser, ReplayFlags& flags) {
  add_target_flag(parser, flags.target);
  parser.add_option("--config", flags.config, "Use this config in place of the finding's")->type_name("FILE");
  parser.add_option("--times", flags.times, "Try this often at most")
      ->type_name("N")
      ->check(between(1, 1'000'000));
}

std::string config_path_for(const FindingFile& file, const ReplayFlags& flags) {
  if (flags.config.empty() && file.config.empty()) {
    throw InputError({make_source(file.path, {})}, "the finding names no config",
                     "add `config: PATH` to it, or pass --config");
  }
  return flags.config.empty() ? file.config : flags.config;
}

void print_outcome(const Replayed& replayed) {
  print_result(replayed.trouble.empty()
                   ? fmt::format("passed      {}\n", printable(replayed.path))
                   : fmt::format("not judged  {}: {}\n", printable(replayed.path), replayed.trouble));
}

}  // namespace misstep
