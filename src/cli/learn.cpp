#include <random>

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "command.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "misstep/core/text.hpp"
#include "misstep/learn/differences.hpp"
#include "misstep/learn/draft.hpp"
#include "misstep/learn/live_teacher.hpp"
#include "target.hpp"

namespace misstep {
namespace {

struct LearnFlags {
  std::string config;
  std::string target;
  std::string length;
  std::uint64_t seed = std::random_device()();
  std::optional<std::size_t> jobs;
  std::optional<double> rate;
  LearningOptions options;
  LearningLimits limits;
};

Duration length_of(const std::string& flag) {
  const std::optional<Duration> length = parse_duration(flag);
  if (!length)
    throw InputError({}, fmt::format("--for: '{}' is not a duration", flag), "write it like 30s, 10m or 8h");
  return *length;
}

// One line every few seconds, since a table may grow by a hundred states in one.
std::function<void(std::size_t)> progress_lines(Executor& executor) {
  return [&executor, last = executor.loop().now()](std::size_t states) mutable {
    if (executor.loop().now() - last < std::chrono::seconds(3)) return;
    last = executor.loop().now();
    spdlog::info("{} states so far, after {} requests", states, executor.link().requests());
  };
}

std::string extent_of(const Learned& learned, const LiveTeacher& teacher) {
  if (learned.ending == Learned::Ending::too_many_states) {
    return fmt::format(
        "This table is partial: the system has more than {} states (--max-states), and may be counting "
        "something.",
        learned.table.rows.size());
  }
  const std::string check =
      fmt::format("agreed with the system on {} further steps, which went through {} of its {} cells",
                  learned.steps_checked, learned.cells_checked, learned.table.rows.size() * teacher.inputs());
  if (learned.ending == Learned::Ending::complete) return fmt::format("The table {}.", check);
  return fmt::format("This table is partial: learning was cut short{}.{}",
                     teacher.trouble().empty() ? "" : ", because " + teacher.trouble(),
                     learned.steps_checked > 0 ? " It " + check + "." : "");
}

// The table only predicts a difference, so one that was not seen on the system is not listed.
std::vector<Difference> confirmed_differences(const Learned& learned, const Config& config,
                                              const Alphabet& alphabet) {
  std::vector<Difference> all = differences(learned.table, config, alphabet);
  std::erase_if(all, [&](const Difference& each) { return !learned.confirmed.contains(each.shortest); });
  return all;
}

std::string difference_lines(const std::vector<Difference>& all, const Learned& learned, const Model& model,
                             const Alphabet& alphabet) {
  if (model.states.empty()) return {};
  if (all.empty() && learned.ending == Learned::Ending::cut_short)
    return "It was not compared with the config's model.\n";
  if (all.empty()) return "No difference from the config's model was seen.\n";
  std::string text = fmt::format("Differences from the config's model: {}\n", all.size());
  for (const Difference& each : all) {
    text += fmt::format("  {}: {}\n    shortest: {}\n", to_text(each.kind), each.text,
                        describe(model, alphabet, each.shortest));
  }
  return printable(text);
}

std::string as_comment(std::string_view lines) {
  std::string comment;
  for (const std::string_view line : split(trimmed(lines), '\n'))
    comment += fmt::format("# {}\n", printable(line));
  return comment;
}

ExitCode learn_and_print(LearnFlags flags) {
  const std::optional<Duration> length =
      flags.length.empty() ? std::nullopt : std::optional(length_of(flags.length));
  Config config = load_config_to_run(flags.config, flags.target, false);
  config.rate = flags.rate.value_or(config.rate);
  const Model& model = *config.model;
  const Alphabet alphabet = alphabet_of(model);
  start_logging();

  Target target(config_for_learning(config));
  Executor& executor = target.executor();
  const Instant began = executor.loop().now();
  if (length) flags.limits.deadline = began + *length;
  flags.options.jobs = flags.jobs.value_or(config.jobs);
  flags.options.on_progress = progress_lines(executor);
  flags.options.claims = claims_against(config, alphabet);
  LiveTeacher teacher(executor, alphabet, target.stop(), flags.limits, flags.seed);
  const Learned learned = target.run(learn(teacher, flags.options));

  const auto& first_row = learned.table.rows.front().cells;
  if (std::ranges::all_of(
          first_row, [](const auto& cell) { return cell.response.kind == Response::Kind::unexplored; })) {
    fmt::print(stderr, "error: nothing could be learned{}\n",
               teacher.trouble().empty() ? "" : ": " + teacher.trouble());
    return ExitCode::too_little_judged;
  }
  const std::vector<Difference> found = confirmed_differences(learned, config, alphabet);
  const std::string extent = extent_of(learned, teacher);
  const std::string comparison = executor.secrets().mask(difference_lines(found, learned, model, alphabet));
  print_result(as_comment("Learned from the running system by misstep. " + extent) +
               as_yaml_model(learned.table, model, alphabet) +
               (comparison.empty() ? "" : "\n" + as_comment(comparison)));
  fmt::print(stderr,
             "Learned a {} × {} table with {} requests in {} sequences and {:.1f} s (seed {}).\n{}\n{}",
             learned.table.rows.size(), alphabet.size(), executor.link().requests(), teacher.sequences(),
             in_seconds(executor.loop().now() - began), flags.seed, extent,
             isatty(STDOUT_FILENO) != 0 ? "" : comparison);
  return !found.empty()              ? ExitCode::findings
         : teacher.trouble().empty() ? ExitCode::nothing_found
                                     : ExitCode::too_little_judged;
}

}  // namespace

Action declare_learn(CLI::App& parser) {
  const auto flags = std::make_shared<LearnFlags>();
  parser.add_option("config", flags->config, "A config whose model has at least `events`")
      ->required()
      ->type_name("FILE");
  add_target_flag(parser, flags->target);
  parser.add_option("--for", flags->length, "Stop after this long, with a partial table")
      ->type_name("DURATION");
  parser.add_option("--max-requests", flags->limits.most_requests, "Stop after this many requests")
      ->type_name("N")
      ->check(between<std::int64_t>(1, INT64_MAX));
  parser.add_option("--max-states", flags->options.most_states, "Stop at this many states; 200 by default")
      ->type_name("N")
      ->check(between(1, 5000));
  parser
      .add_option("--effort", flags->options.effort, "Check the table this many times as long; 1 by default")
      ->type_name("FACTOR")
      ->check(between(0.0, 1e6));
  parser.add_option("--seed", flags->seed, "Fix the choices of the check")->type_name("N");
  parser.add_option("--jobs", flags->jobs, "Sequences at once")->type_name("N")->check(between(1, 4096));
  parser.add_option("--rate", flags->rate, "Requests a second; 0 is no limit")
      ->type_name("N")
      ->check(between(0.0, 1e9));
  return [flags] { return learn_and_print(*flags); };
}

}  // namespace misstep
