#include "fuzzing.hpp"

namespace misstep {

Action declare_run(CLI::App& parser) {
  const auto flags = std::make_shared<FuzzingFlags>();
  add_fuzzing_flags(parser, *flags);
  parser.add_option("--cover", flags->cover, "Run this criterion's plan once, in place of fuzzing")
      ->type_name("CRITERION");
  return [flags] { return fuzz(*flags); };
}

}  // namespace misstep
