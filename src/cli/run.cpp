#include "fuzzing.hpp"

namespace misstep {
namespace {

Action declare_run(CLI::App& parser) {
  const auto flags = std::make_shared<FuzzingFlags>();
  add_fuzzing_flags(parser, *flags);
  parser.add_option("--cover", flags->cover, "Run this criterion's plan once, in place of fuzzing")->type_name("CRITERION");
  return [flags] { return fuzz(*flags); };
}

const Command run_command{"run", "Fuzz a live system, for 30 s or until a limit", declare_run};

}  // namespace
}  // namespace misstep
