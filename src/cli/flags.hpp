#pragma once

#include <string>

#include <CLI/CLI.hpp>

// What the options of several commands have in common.
namespace misstep {

inline CLI::Option* add_target_flag(CLI::App& parser, std::string& target) {
  return parser.add_option("--target", target, "Use this target in place of the config's")->type_name("URL");
}

// A check that --help does not spell out.
template <typename Number>
CLI::Validator between(Number least, Number most) {
  return CLI::Range(least, most).description("");
}

}  // namespace misstep
