#pragma once

#include <string>
#include <vector>

#include <CLI/CLI.hpp>

// The command line as data, from which the manual page and the shells' completions are written.
namespace misstep {

struct Parameter {
  enum class Takes { nothing, word, choice, file, folder };

  std::string name;         // "--out", or "CONFIG" for one given by position
  std::string placeholder;  // for an option's value: "DIR"
  std::string meaning;
  Takes takes = Takes::nothing;
  std::vector<std::string> choices;
  bool required = false;
  bool repeats = false;

  bool is_option() const { return name.starts_with('-'); }
};

struct Usage {
  std::string command;
  std::string summary;
  std::vector<Parameter> parameters;
};

// Of every command that --help lists.
std::vector<Usage> usages_of(const CLI::App& program);

}  // namespace misstep
