#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "misstep/core/diagnostic.hpp"

namespace misstep {

enum class ExitCode { nothing_found = 0, findings = 1, mistake = 2, too_little_judged = 3 };

// What a command does once its options are parsed. An InputError that it throws is exit code 2.
using Action = std::function<ExitCode()>;

// Each adds its command's options to that command's parser, and gives the action that uses them.
Action declare_demo(CLI::App& parser);
Action declare_init(CLI::App& parser);
Action declare_check(CLI::App& parser);
Action declare_show(CLI::App& parser);
Action declare_plan(CLI::App& parser);
Action declare_run(CLI::App& parser);
Action declare_soak(CLI::App& parser);
Action declare_replay(CLI::App& parser);
Action declare_shrink(CLI::App& parser);
Action declare_report(CLI::App& parser);
Action declare_learn(CLI::App& parser);
Action declare_completion(CLI::App& parser);
Action declare_manual(CLI::App& parser);

}  // namespace misstep
