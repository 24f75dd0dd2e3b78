#include "wording.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

namespace misstep {
namespace {

// {0} is the event, and {1} is " in 'state'", if there is a state.
const char* headline_pattern(FaultKind kind) {
  switch (kind) {
    case FaultKind::accepted_invalid:
      return "{0} was accepted{1}, where the model refuses it";
    case FaultKind::refused_valid:
      return "{0} was refused{1}, where the model accepts it";
    case FaultKind::wrong_state:
      return "{0}{1} led to the wrong state";
    case FaultKind::wrong_output:
      return "{0}{1} gave the wrong output";
    case FaultKind::wrong_value:
      return "{0}{1} left a wrong value";
    case FaultKind::refusal_changed_state:
      return "{0} was refused{1}, yet it changed something";
    case FaultKind::not_linearizable:
      return "{0}{1} was raced, and no order of the calls explains the outcome";
    case FaultKind::half_done:
      return "{0}{1} was broken off, and left half done";
    case FaultKind::timer_early:
      return "{0}{1} came too early";
    case FaultKind::timer_late:
      return "{0}{1} came too late, or never";
    case FaultKind::error:
      return "{0}{1} was answered with an error";
    case FaultKind::unexpected_reply:
      return "{0}{1} got a reply that is neither accepted nor refused";
    case FaultKind::no_reply:
      return "{0}{1} gets no reply";
    case FaultKind::stuck:
      return "{0}{1} stays busy";
    case FaultKind::over_limit:
      return "{0}{1} went over its limit";
  }
  return "{0}{1} failed";
}

void add_outages(const std::vector<Outage>& outages, std::vector<std::string>& lines) {
  constexpr std::size_t most_listed = 5;
  for (const Outage& outage : std::span(outages).first(std::min(outages.size(), most_listed))) {
    lines.push_back(fmt::format("The target was down for {} from {}{}{}.", roughly(outage.length),
                                outage.began, outage.cause.empty() ? "" : ": ", outage.cause));
  }
  if (outages.size() > most_listed)
    lines.push_back(counted(outages.size() - most_listed, "more outage") + " followed.");
}

}  // namespace

std::string one_line(std::string_view text) {
  std::string line;
  for (const char letter : printable(text)) {
    if (letter == '\n') {
      line += "\\n";
    } else {
      line += letter;
    }
  }
  return line;
}

std::string grouped(std::uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string how_often(std::uint64_t times) {
  return times == 1 ? "once" : counted(times, "time");
}

std::string roughly(Duration duration) {
  using namespace std::chrono_literals;
  static constexpr std::array<Duration, 7> grains{1min, 1s, 100ms, 1ms, 100us, 10us, 1us};
  static constexpr std::array<Duration, 7> from{1h, 10s, 1s, 10ms, 1ms, 100us, Duration::min()};
  const Duration grain =
      grains[std::ranges::find_if(from, [&](Duration least) { return duration >= least; }) - from.begin()];
  return to_text((duration + grain / 2) / grain * grain);
}

std::string percentage(std::size_t part, std::size_t whole) {
  return fmt::format("{}%", whole == 0 ? 100 : part * 100 / whole);
}

std::string headline(const Finding& finding) {
  const std::string event = finding.event.empty() ? "the sequence" : "'" + finding.event + "'";
  const std::string where = finding.state.empty() ? "" : " in '" + finding.state + "'";
  return one_line(fmt::format(fmt::runtime(headline_pattern(finding.kind)), event, where));
}

std::string reproduction_record(const Finding& finding) {
  if (finding.tries == 0) return {};
  return fmt::format("reproduced in {} of {}", finding.reproduced, counted(finding.tries, "run"));
}

std::string track_record(const Finding& finding) {
  std::vector<std::string> parts;
  if (finding.tries > 0) parts.push_back(reproduction_record(finding));
  if (finding.shrunk && finding.original_length > finding.evidence.size()) {
    parts.push_back("shrunk from " + counted(finding.original_length, "step"));
  } else if (!finding.shrunk && finding.original_length > 1) {
    parts.emplace_back("not fully shrunk");
  }
  if (finding.seen > 1) parts.push_back("seen " + how_often(finding.seen));
  return joined(parts, ", ");
}

std::string role_of(const ExchangeEvidence& exchange) {
  return (exchange.call ? fmt::format("call {}: ", *exchange.call) : "") + one_line(exchange.role);
}

std::string place_of(const ModelLine& line) {
  const std::string file = one_line(std::filesystem::path(line.file).lexically_normal().string());
  return line.line > 0 ? fmt::format("{}:{}", file, line.line) : file;
}

std::string replay_command(const std::string& file, const std::string& target) {
  return "misstep replay " + shell_quoted(file.starts_with('-') ? "./" + file : file) +
         (target.empty() ? "" : " --target " + shell_quoted(target));
}

std::string verdict(const Result& result) {
  const auto known = static_cast<std::size_t>(std::ranges::count(result.findings, true, &Finding::known));
  const std::string besides = known == 0 ? "" : fmt::format(", besides {} known", known);
  switch (conclusion_of(result)) {
    case Conclusion::findings:
      return counted(result.findings.size() - known, known == 0 ? "finding" : "new finding") + besides;
    case Conclusion::too_little_judged:
      return "Too little could be judged";
    case Conclusion::nothing_found:
      break;
  }
  return (known == 0 ? "Nothing found" : "Nothing new") + besides;
}

std::string effort(const Result& result) {
  return fmt::format("{} in {}, {}, {}", counted(result.requests, "request"),
                     counted(result.sequences, "sequence"), roughly(result.elapsed),
                     result.merged_seeds.empty() ? fmt::format("seed {}", result.seed)
                                                 : counted(result.merged_seeds.size(), "run") + " merged");
}

std::vector<std::string> caveats(const Result& result) {
  std::vector<std::string> lines;
  if (!result.trouble.empty()) lines.push_back(result.trouble);
  if (!result.finished) lines.emplace_back("The run did not end in order: these are its results so far.");
  add_outages(result.outages, lines);
  if (result.inconclusive > 0)
    lines.push_back(counted(result.inconclusive, "sequence") + " could not be judged to the end.");
  if (result.lost_replies > 0) lines.push_back(counted(result.lost_replies, "request") + " got no reply.");
  if (result.leftovers > 0)
    lines.push_back(counted(result.leftovers, "cleanup") +
                    " failed, which may leave test data on the target.");
  lines.insert(lines.end(), result.notes.begin(), result.notes.end());
  std::ranges::transform(lines, lines.begin(), one_line);
  return lines;
}

std::string coverage_label(const CoverageSet& set) {
  if (set.name == "1-switch") return "pairs (1-switch)";
  return one_line(set.name == "states" ? set.name : set.name + " transitions");
}

}  // namespace misstep
