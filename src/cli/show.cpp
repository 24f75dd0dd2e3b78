#include <map>

#include <fmt/core.h>

#include "command.hpp"
#include "console.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/write.hpp"
#include "model_file.hpp"

namespace misstep {
namespace {

ExitCode show_model(const std::string& path, const std::string& form_name) {
  static const std::map<std::string, Form> forms{{"yaml", Form::yaml},         {"csv", Form::csv},
                                                 {"md", Form::markdown},       {"mermaid", Form::mermaid},
                                                 {"plantuml", Form::plantuml}, {"dot", Form::dot}};
  Diagnostics diagnostics;
  const ModelFile file = load_model_file(path, diagnostics);
  const Form form = forms.at(form_name);
  const std::string text = write_model(*file.model, form);
  if (const std::vector<std::string> lost = losses(*file.model, form, text); !lost.empty()) {
    diagnostics.warning({},
                        fmt::format("{} cannot hold all of this model's {}", form_name, joined(lost, ", ")),
                        "'--as yaml' holds everything");
  }
  print_diagnostics(diagnostics);
  fmt::print("{}", text);
  return ExitCode::nothing_found;
}

}  // namespace

Action declare_show(CLI::App& parser) {
  auto path = std::make_shared<std::string>();
  auto form = std::make_shared<std::string>("yaml");
  parser.add_option("FILE", *path, "A model in any form, or a config")->required();
  parser.add_option("--as", *form, "The form to write")
      ->check(CLI::IsMember({"yaml", "csv", "md", "mermaid", "plantuml", "dot"}))
      ->capture_default_str();
  return [=] { return show_model(*path, *form); };
}

}  // namespace misstep
