#include "usage.hpp"

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// CLI11 gives a type as "NAME" or "NAME:CHECK", where a check for one of a set reads "{a,b}".
Parameter parameter_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  Parameter parameter{.name = option.get_name(),
                      .placeholder = type.substr(0, type.find(':')),
                      .meaning = option.get_description(),
                      .required = option.get_required(),
                      .repeats = option.get_items_expected_max() > 1};
  if (!option.get_default_str().empty()) parameter.meaning += " (default: " + option.get_default_str() + ")";
  const std::string& value = parameter.is_option() ? parameter.placeholder : parameter.name;
  if (const std::size_t set = type.find('{'); set != std::string::npos) {
    const std::string members = type.substr(set + 1, type.find('}') - set - 1);
    for (const std::string_view member : split(members, ',')) parameter.choices.emplace_back(member);
    parameter.takes = Parameter::Takes::choice;
  } else if (option.get_items_expected_max() == 0) {
    parameter.takes = Parameter::Takes::nothing;
  } else if (value == "DIR") {
    parameter.takes = Parameter::Takes::folder;
  } else {
    parameter.takes =
        value == "FILE" || !parameter.is_option() ? Parameter::Takes::file : Parameter::Takes::word;
  }
  return parameter;
}

}  // namespace

std::vector<Usage> usages_of(const CLI::App& program) {
  std::vector<Usage> usages;
  for (const CLI::App* command :
       program.get_subcommands([](const CLI::App* any) { return !any->get_group().empty(); })) {
    Usage& usage = usages.emplace_back(Usage{command->get_name(), command->get_description()});
    for (const CLI::Option* option : command->get_options()) {
      if (option != command->get_help_ptr() && !option->get_group().empty())
        usage.parameters.push_back(parameter_of(*option));
    }
  }
  return usages;
}

}  // namespace misstep
