#include <fmt/core.h>

#include "command.hpp"
#include "misstep/core/text.hpp"
#include "usage.hpp"

namespace misstep {
namespace {

constexpr const char* manual_template =
#include "manual.1.embedded"
    ;

std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";  // so that no line can open with a request
  for (const char letter : text) {
    escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : letter == '\n' ? " " : std::string(1, letter);
  }
  return escaped;
}

std::string roff_parameter(const Parameter& parameter) {
  const std::string repeats = parameter.repeats ? "..." : "";
  if (!parameter.is_option()) return fmt::format("\\fI{}\\fR{}", roff_text(parameter.name), repeats);
  std::string option = fmt::format("\\fB{}\\fR", roff_text(parameter.name));
  if (parameter.takes != Parameter::Takes::nothing)
    option += fmt::format(" \\fI{}\\fR", roff_text(parameter.placeholder));
  return option;
}

std::string roff_command(const Usage& usage) {
  std::string heading = usage.command, parameters;
  for (const Parameter& parameter : usage.parameters) {
    const std::string shown = roff_parameter(parameter);
    if (parameter.required || !parameter.is_option())
      heading += parameter.required ? " " + shown : " [" + shown + "]";
    const std::string choices = parameter.choices.empty() ? "" : ": " + joined(parameter.choices, ", ");
    parameters += fmt::format(".TP\n{}\n{}\n", shown, roff_text(parameter.meaning + choices));
  }
  return fmt::format(".SS \"misstep {}\"\n{}.\n{}", heading, roff_text(usage.summary), parameters);
}

}  // namespace

Action declare_manual(CLI::App& parser) {
  parser.group("");  // for packaging, so --help does not list it
  return [&parser] {
    std::string commands;
    for (const Usage& usage : usages_of(*parser.get_parent())) commands += roff_command(usage);
    fmt::print(fmt::runtime(manual_template), fmt::arg("version", MISSTEP_VERSION),
               fmt::arg("commands", trimmed(commands)));
    return ExitCode::nothing_found;
  };
}

}  // namespace misstep
