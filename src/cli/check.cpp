#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "check_live.hpp"
#include "command.hpp"
#include "flags.hpp"
#include "misstep/config/state_names.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/write.hpp"
#include "misstep/plan/review.hpp"
#include "model_file.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_grid_columns = 140;
constexpr std::size_t most_printed_of_a_kind = 20;

struct CheckOptions {
  std::string path;
  bool json = false;
  bool live = false;
  std::string target;
};

std::vector<Problem> problems_of(const ModelFile& file, const Diagnostics& diagnostics) {
  std::vector<Problem> problems;
  for (const Diagnostic& diagnostic : diagnostics.all()) problems.push_back({"reading", diagnostic});
  if (file.model->states.empty()) {
    problems.push_back(
        {"reading",
         {Severity::warning, file.model->location, "with no 'states', this model serves only 'learn'"}});
  }
  std::ranges::move(review(*file.model), std::back_inserter(problems));
  if (file.config)
    std::ranges::move(review_look_alikes(*file.model, state_looks(*file.config)),
                      std::back_inserter(problems));
  return problems;
}

Value problem_value(const Problem& problem) {
  const auto& [severity, location, message, hint] = problem.diagnostic;
  return Value::Object{{"kind", problem.kind},
                       {"severity", severity == Severity::note      ? "note"
                                    : severity == Severity::warning ? "warning"
                                                                    : "error"},
                       {"file", location.file ? location.file->path : ""},
                       {"line", location.line},
                       {"column", location.column},
                       {"message", message},
                       {"hint", hint}};
}

void print_check_json(const Counts& counts, const std::vector<Problem>& problems) {
  Value::List listed;
  std::ranges::transform(problems, std::back_inserter(listed), problem_value);
  fmt::print("{}\n", to_json(Value::Object{{"states", counts.states},
                                           {"events", counts.events},
                                           {"transitions", counts.transitions},
                                           {"valid", counts.valid},
                                           {"invalid", counts.invalid},
                                           {"unclear", counts.unclear},
                                           {"skipped", counts.skipped},
                                           {"problems", std::move(listed)}}));
}

// The grid shows the gaps best. Where it would not fit a screen, or hide actions, the list stands in.
void print_full_table(const Model& model) {
  if (model.variables.empty() && model.events.size() < most_grid_columns / 3) {
    TextRows grid = grid_rows(model);
    for (std::vector<std::string>& row : grid) {
      std::replace(row.begin(), row.begin() + 1 + static_cast<long>(model.events.size()), std::string(),
                   std::string("-"));
    }
    if (width_in_columns(grid) <= most_grid_columns) return fmt::print("{}\n", to_columns(grid));
  }
  fmt::print("{}Every other event is invalid in each state.\n\n", to_columns(list_rows(model)));
}

void print_problems(const std::vector<Problem>& problems) {
  std::map<std::string, std::size_t> counts;
  for (Problem problem : problems) {
    if (++counts[problem.kind] > most_printed_of_a_kind) continue;
    if (problem.kind == "dead-end") problem.diagnostic.location = {};  // most models have some, on purpose
    fmt::print("{}", to_text(problem.diagnostic));
  }
  for (const auto& [kind, count] : counts) {
    if (count > most_printed_of_a_kind)
      fmt::print("… and {} more of the kind '{}'; --json lists all\n", count - most_printed_of_a_kind, kind);
  }
  if (!problems.empty()) fmt::print("\n");
}

// A program that asked for JSON gets the errors in it too.
ModelFile load_to_check(const CheckOptions& options, Diagnostics& diagnostics) try {
  return load_model_file(options.path, diagnostics);
} catch (const InputError& error) {
  Value::List listed;
  for (const Diagnostic& diagnostic : error.diagnostics())
    listed.push_back(problem_value({"reading", diagnostic}));
  if (options.json) fmt::print("{}\n", to_json(Value::Object{{"problems", std::move(listed)}}));
  throw;
}

ExitCode check_file(const CheckOptions& options) {
  Diagnostics diagnostics;
  const ModelFile file = load_to_check(options, diagnostics);
  const Counts counts = counts_of(*file.model);
  const std::vector<Problem> problems = problems_of(file, diagnostics);
  if (options.json) {
    print_check_json(counts, problems);
    return ExitCode::nothing_found;
  }
  print_full_table(*file.model);
  print_problems(problems);
  const auto is_warning = [](const Problem& problem) {
    return problem.diagnostic.severity == Severity::warning;
  };
  fmt::print(
      "{}: states {}, events {}, transitions {}; cells: {} valid, {} invalid, {} unclear, {} skipped; "
      "warnings {}\n",
      printable(file.model->name), counts.states, counts.events, counts.transitions, counts.valid,
      counts.invalid, counts.unclear, counts.skipped, std::ranges::count_if(problems, is_warning));
  return ExitCode::nothing_found;
}

}  // namespace

Action declare_check(CLI::App& parser) {
  auto options = std::make_shared<CheckOptions>();
  parser.add_option("FILE", options->path, "A model in any form, or a config")->required();
  CLI::Option* json = parser.add_flag("--json", options->json, "Print the counts and problems as JSON");
  CLI::Option* live =
      parser.add_flag("--live", options->live, "Also send each event once, and show how its reply was read")
          ->excludes(json);
  add_target_flag(parser, options->target)->needs(live);
  return [=] {
    const ExitCode reviewed = check_file(*options);
    return options->live ? check_live(options->path, options->target) : reviewed;
  };
}

}  // namespace misstep
