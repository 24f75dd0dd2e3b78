#pragma once

#include <functional>
#include <vector>

#include <CLI/CLI.hpp>

#include "misstep/core/diagnostic.hpp"

namespace misstep {

enum class ExitCode { nothing_found = 0, findings = 1, mistake = 2, too_little_judged = 3 };

// What a command does once its options are parsed. An InputError that it throws is exit code 2.
using Action = std::function<ExitCode()>;

// Each command's file defines one of these.
struct Command {
  // `declare` adds the command's options to its own parser, and gives the action that uses them.
  Command(const char* name, const char* summary, Action (*declare)(CLI::App&));

  const char* name;
  const char* summary;
  Action (*declare)(CLI::App&);
};

// Prints warnings and notes to standard error.
void print_diagnostics(const Diagnostics& diagnostics);

}  // namespace misstep
