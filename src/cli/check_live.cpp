#include "check_live.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "misstep/campaign/live_check.hpp"
#include "misstep/core/text.hpp"
#include "target.hpp"

namespace misstep {
namespace {

void print_labelled(std::string_view label, std::string_view text) {
  constexpr std::size_t most_lines = 12;
  const std::vector<std::string_view> lines = split(trimmed(text), '\n');
  for (const std::string_view line : lines | std::views::take(most_lines)) {
    print_result(fmt::format("  {:<9} {}\n", std::exchange(label, ""), shortened(line, 300)));
  }
}

void print_exchanges(const std::vector<ExchangeEvidence>& exchanges) {
  for (const ExchangeEvidence& exchange : exchanges) {
    print_labelled(exchange.judged ? "request" : exchange.role, exchange.request);
    print_labelled("reply", exchange.reply);
  }
}

void print_event_check(const EventCheck& check, bool is_first) {
  const std::string way = check.way.empty() ? "" : ", after " + joined(check.way, ", ");
  const char* mark = check.failure ? "✗" : check.trouble.empty() ? "✓" : "?";
  print_result(printable(fmt::format("{} {}{}\n", mark, check.step ? check.step->text : check.event, way)));
  if (is_first || !check.step) print_exchanges(check.preparation);
  if (check.step) {
    print_exchanges(check.step->exchanges);
    print_labelled("read as", check.reading);
  }
  if (check.failure) {
    print_labelled("expected", check.failure->expected);
    print_labelled("actual", check.failure->actual);
    print_labelled("model",
                   fmt::format("{}:{}", check.failure->model_line.file, check.failure->model_line.line));
  } else if (!check.trouble.empty()) {
    print_labelled("trouble", check.trouble);
  } else if (check.step && !check.step->to.empty()) {
    print_labelled("model", printable(fmt::format("agrees: {} → {}", check.step->from, check.step->to)));
  }
  if (!check.cleaned_up) print_labelled("cleanup", "was not accepted, so the entity is left behind");
  print_result("\n");
}

}  // namespace

ExitCode check_live(const std::string& config_path, const std::string& target_flag) {
  if (!is_config_file(config_path))
    throw InputError({make_source(config_path, {})}, "--live needs a config, and this is a model");
  start_logging();
  Diagnostics already_printed;
  Target target(load_config(config_path, {.target = target_flag}, already_printed));
  if (target.config().model->states.empty()) return ExitCode::too_little_judged;
  print_result("\n");
  std::size_t agreed = 0;
  std::size_t differed = 0;
  std::size_t unjudged = 0;  // though they were tried
  const Model& model = *target.config().model;
  for (const EventId event : model.events.ids()) {
    const EventCheck check = target.run(check_event(target.executor(), event, target.stop()));
    print_event_check(check, event == EventId{});
    differed += check.failure ? 1 : 0;
    agreed += !check.failure && check.trouble.empty() ? 1 : 0;
    unjudged +=
        !check.failure && !check.trouble.empty() && (check.step || !check.preparation.empty()) ? 1 : 0;
    if (target.was_interrupted() || target.executor().link().is_down()) break;
  }
  if (target.executor().cleanups_in_vain() > 0)
    print_result("'cleanup' was told each time that nothing is there; check its URL.\n");
  print_result(fmt::format("Of {} events, {} agree with the model and {} differ{}.\n", model.events.size(),
                           agreed, differed,
                           unjudged > 0 ? fmt::format("; {} could not be judged", unjudged) : ""));
  return differed > 0                  ? ExitCode::findings
         : agreed > 0 && unjudged == 0 ? ExitCode::nothing_found
                                       : ExitCode::too_little_judged;
}

}  // namespace misstep
