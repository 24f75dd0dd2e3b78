#include <array>
#include <csignal>
#include <map>

#include <fmt/core.h>

#include "command.hpp"
#include "misstep/core/text.hpp"

namespace misstep {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Action (*declare)(CLI::App&);
};

constexpr std::array commands{
    Command{"demo", "Fuzz a small shop with planted faults, on loopback", declare_demo},
    Command{"init", "Write a starting config, with comments", declare_init},
    Command{"check", "Validate a model or config, and review its table", declare_check},
    Command{"show", "Convert a model to another form", declare_show},
    Command{"plan", "List test cases that meet a coverage criterion", declare_plan},
    Command{"run", "Fuzz a live system, for 30 s or until a limit", declare_run},
    Command{"soak", "Fuzz a live system for a night: 8 h, or as long as --for", declare_soak},
    Command{"replay", "Run findings again on fresh entities", declare_replay},
    Command{"shrink", "Shrink a saved or hand-written sequence further", declare_shrink},
    Command{"report", "Merge runs, and rewrite their reports", declare_report},
    Command{"learn", "Infer the table from a running system, and print it as a model", declare_learn},
    Command{"completion", "Print a script that completes commands in a shell", declare_completion},
    Command{"manual", "Print the manual page, in roff", declare_manual},
};

void expect_command(std::string_view word) {
  std::vector<std::string> names;
  names.reserve(commands.size());
  for (const Command& command : commands) names.emplace_back(command.name);
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  throw InputError({}, fmt::format("unknown command '{}'", word), suggestion(word, names));
}

int run_command_line(int count, char** arguments) {
  CLI::App program("Fuzzes a live system against its state table, and shrinks what it finds.", "misstep");
  program.set_version_flag("--version", "misstep " MISSTEP_VERSION);
  program.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const Command& command : commands) {
    CLI::App* parser = program.add_subcommand(command.name, command.summary);
    actions[parser] = command.declare(*parser);
  }
  if (count == 1) {
    fmt::print(stderr, "{}", program.help());
    return static_cast<int>(ExitCode::mistake);
  }
  try {
    expect_command(arguments[1]);
    program.parse(count, arguments);
    return static_cast<int>(actions.at(program.get_subcommands().front())());
  } catch (const CLI::ParseError& error) {
    if (program.exit(error) == 0) return 0;
  } catch (const InputError& error) {
    fmt::print(stderr, "{}", error.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  return static_cast<int>(ExitCode::mistake);
}

}  // namespace

}  // namespace misstep

int main(int count, char** arguments) {
  // A peer that closes its connection is weather, and must not end the program.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if it is inherited as ignored, the exit codes of commands are lost
  return misstep::run_command_line(count, arguments);
}
