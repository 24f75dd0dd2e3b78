#include "misstep/plan/plan.hpp"

#include <fmt/core.h>

#include "command.hpp"
#include "console.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/text_table.hpp"
#include "misstep/model/step_format.hpp"
#include "model_file.hpp"

namespace misstep {
namespace {

struct PlanOptions {
  std::string path;
  std::string cover = "valid";
  std::string form;
  bool json = false;
};

Value plan_value(const Model& model, const Plan& plan) {
  Value::List sequences;
  for (const Steps& steps : plan.sequences) {
    Value::List values;
    for (const Step& step : steps) values.push_back(step_value(model, step));
    sequences.emplace_back(std::move(values));
  }
  return Value::Object{{"items", plan.items},
                       {"missed", Value::List(plan.missed.begin(), plan.missed.end())},
                       {"sequences", std::move(sequences)}};
}

ExitCode print_plan(const PlanOptions& options) {
  const Criterion criterion = parse_criterion(options.cover);
  Diagnostics diagnostics;
  const ModelFile file = load_model_file(options.path, diagnostics);
  const Plan plan = make_plan(*file.model, criterion);
  if (!plan.missed.empty()) {
    diagnostics.warning({},
                        fmt::format("no sequence was found for {} of {} items: {}", plan.missed.size(),
                                    plan.items, joined(plan.missed, ", ")),
                        "'misstep check' says why");
  }
  print_diagnostics(diagnostics);
  if (options.json) {
    fmt::print("{}\n", to_json(plan_value(*file.model, plan)));
    return ExitCode::nothing_found;
  }
  const TextRows rows = test_case_rows(*file.model, plan);
  if (!options.form.empty()) {
    fmt::print("{}", options.form == "csv" ? to_csv(rows) : to_markdown(rows));
  } else {
    fmt::print("{}\n{}: {} of {} items; tests: {}; steps: {}\n", to_columns(rows), options.cover,
               plan.items - plan.missed.size(), plan.items, plan.sequences.size(), rows.size() - 1);
  }
  return ExitCode::nothing_found;
}

}  // namespace

Action declare_plan(CLI::App& parser) {
  auto options = std::make_shared<PlanOptions>();
  parser.add_option("FILE", options->path, "A model in any form, or a config")->required();
  parser
      .add_option("--cover", options->cover,
                  "states, valid, all, N-switch, postman, salesman, round-trip, w or rules-expanded")
      ->type_name("CRITERION")
      ->capture_default_str();
  CLI::Option* json = parser.add_flag("--json", options->json, "Print the sequences as JSON");
  parser.add_option("--as", options->form, "Print the test cases in this form")
      ->check(CLI::IsMember({"csv", "md"}))
      ->excludes(json);
  return [=] { return print_plan(*options); };
}

}  // namespace misstep
