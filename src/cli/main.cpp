#include <csignal>
#include <map>

#include <fmt/core.h>

#include "command.hpp"

namespace misstep {
namespace {

std::vector<const Command*>& commands() {
  static std::vector<const Command*> all;
  return all;
}

int run_command_line(int count, char** arguments) {
  CLI::App program("Fuzzes a live system against its state table, and shrinks what it finds.", "misstep");
  program.set_version_flag("--version", "misstep " MISSTEP_VERSION);
  program.require_subcommand(1);
  std::map<const CLI::App*, Action> actions;
  for (const Command* command : commands()) {
    CLI::App* parser = program.add_subcommand(command->name, command->summary);
    actions[parser] = command->declare(*parser);
  }
  try {
    program.parse(count, arguments);
    return static_cast<int>(actions.at(program.get_subcommands().front())());
  } catch (const CLI::ParseError& error) {
    if (program.exit(error) == 0) return 0;
  } catch (const InputError& error) {
    fmt::print(stderr, "{}", error.what());
  } catch (const std::system_error& error) {
    fmt::print(stderr, "error: {}\n", error.what());
  }
  return static_cast<int>(ExitCode::mistake);
}

}  // namespace

Command::Command(const char* its_name, const char* its_summary, Action (*its_declare)(CLI::App&))
    : name(its_name), summary(its_summary), declare(its_declare) {
  commands().push_back(this);
}

void print_diagnostics(const Diagnostics& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics.all()) fmt::print(stderr, "{}", to_text(diagnostic));
}

}  // namespace misstep

int main(int count, char** arguments) {
  // A peer that closes its connection is weather, and must not end the program.
  std::signal(SIGPIPE, SIG_IGN);
  return misstep::run_command_line(count, arguments);
}
