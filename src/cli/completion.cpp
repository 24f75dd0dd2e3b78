#include <map>
#include <memory>

#include <fmt/core.h>

#include "command.hpp"
#include "misstep/core/text.hpp"
#include "usage.hpp"

namespace misstep {
namespace {

using Takes = Parameter::Takes;

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

// What bash's compgen is given to list a parameter's values.
std::string bash_values(const Parameter& parameter) {
  if (parameter.takes == Takes::file) return "-f";
  if (parameter.takes == Takes::folder) return "-d";
  return fmt::format("-W '{}'", joined(parameter.choices, " "));
}

std::string bash_completion(const std::vector<Usage>& usages) {
  std::string commands, cases;
  for (const Usage& usage : usages) {
    commands += usage.command + " ";
    std::string options, by_position = "-W ''";
    for (const Parameter& parameter : usage.parameters) {
      if (!parameter.is_option()) {
        by_position = bash_values(parameter);
        continue;
      }
      options += parameter.name + " ";
      if (parameter.takes == Takes::nothing) continue;
      cases += fmt::format("    \"{} {} \"*) offer=({}) ;;\n", usage.command, parameter.name,
                           bash_values(parameter));
    }
    cases += fmt::format("    \"{0} \"*\" -\"*) offer=(-W '{1}--help') ;;\n    \"{0} \"*) offer=({2}) ;;\n",
                         usage.command, options, by_position);
  }
  return fmt::format(R"(_misstep() {{
  local offer=(-W '{}--help --version')
  ((COMP_CWORD == 1)) || case "${{COMP_WORDS[1]}} $3 $2" in
{}  esac
  mapfile -t COMPREPLY < <(compgen "${{offer[@]}}" -- "$2")
}}
complete -o filenames -F _misstep misstep
)",
                     commands, cases);
}

std::string zsh_parameter(const Parameter& parameter) {
  const std::string values = parameter.takes == Takes::file     ? "_files"
                             : parameter.takes == Takes::folder ? "_files -/"
                                                                : "(" + joined(parameter.choices, " ") + ")";
  const std::string repeats = parameter.repeats ? "*" : "";
  if (!parameter.is_option()) return fmt::format("{}:{}:{}", repeats, parameter.name, values);
  const std::string option =
      fmt::format("{}{}[{}]", repeats, parameter.name, backslashed(parameter.meaning, "[]"));
  return parameter.takes == Takes::nothing ? option
                                           : fmt::format("{}:{}:{}", option, parameter.placeholder, values);
}

std::string zsh_completion(const std::vector<Usage>& usages) {
  const auto quoted = [](const std::string& text) { return '"' + backslashed(text, "\\\"$`") + '"'; };
  std::string commands, cases;
  for (const Usage& usage : usages) {
    commands += "  " + quoted(usage.command + ":" + usage.summary) + "\n";
    cases += fmt::format("  {}) _arguments --help", usage.command);
    for (const Parameter& parameter : usage.parameters)
      cases += " \\\n    " + quoted(zsh_parameter(parameter));
    cases += " ;;\n";
  }
  return fmt::format(R"(#compdef misstep
local -a subcommands=(
{})
if ((CURRENT == 2)); then
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     commands, cases);
}

std::string fish_values(const Parameter& parameter) {
  if (parameter.takes == Takes::nothing) return "";
  const std::string needs_value = parameter.is_option() ? " -r" : "";
  if (parameter.takes == Takes::file) return needs_value + " -F";
  const bool folder = parameter.takes == Takes::folder;
  return fmt::format("{} -f -a '{}'", needs_value,
                     folder ? "(__fish_complete_directories)" : joined(parameter.choices, " "));
}

std::string fish_completion(const std::vector<Usage>& usages) {
  std::string script = "complete -c misstep -f -l help\ncomplete -c misstep -f\n";
  for (const Usage& usage : usages) {
    script += fmt::format("complete -c misstep -n __fish_use_subcommand -a {} -d '{}'\n", usage.command,
                          backslashed(usage.summary, "\\'"));
    for (const Parameter& parameter : usage.parameters) {
      const std::string option =
          parameter.is_option()
              ? fmt::format(" -l {} -d '{}'", parameter.name.substr(2), backslashed(parameter.meaning, "\\'"))
              : "";
      script += fmt::format("complete -c misstep -n '__fish_seen_subcommand_from {}'{}{}\n", usage.command,
                            option, fish_values(parameter));
    }
  }
  return script;
}

}  // namespace

Action declare_completion(CLI::App& parser) {
  static const std::map<std::string, std::string (*)(const std::vector<Usage>&)> writers{
      {"bash", bash_completion}, {"fish", fish_completion}, {"zsh", zsh_completion}};
  const auto shell = std::make_shared<std::string>();
  parser.add_option("SHELL", *shell, "The shell to complete in")->required()->check(CLI::IsMember(writers));
  return [shell, &parser] {
    fmt::print("{}", writers.at(*shell)(usages_of(*parser.get_parent())));
    return ExitCode::nothing_found;
  };
}

}  // namespace misstep
