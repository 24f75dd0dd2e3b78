#include "fuzzing.hpp"

namespace misstep {

Action declare_soak(CLI::App& parser) {
  const auto flags = std::make_shared<FuzzingFlags>();
  flags->duration = "8h";
  add_fuzzing_flags(parser, *flags);
  parser.add_flag("--resume", flags->resume, "Go on with the run in --out, after cleaning up what it left");
  return [flags] { return fuzz(*flags); };
}

}  // namespace misstep
