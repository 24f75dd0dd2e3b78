#include "markdown.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/report/terminal.hpp"
#include "wording.hpp"

// Text from a model or a target is always set as code, where it can be no link, image, mention or tag.
namespace misstep {
namespace {

// Longer than any run of backticks in `text`.
std::string fence_for(std::string_view text, std::size_t shortest) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  return std::string(shortest, '`');
}

std::string code_span(std::string_view text) {
  const std::string fence = fence_for(text, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || text.empty() ? " " : "", one_line(text));
}

std::string code_block(std::string_view text) {
  return fmt::format("{0}text\n{1}\n{0}\n", fence_for(text, 3), trimmed(text));
}

std::string coverage_markdown(const Result& result) {
  std::string out = "\n| Coverage | Covered | Of | Share |\n| --- | ---: | ---: | ---: |\n";
  for (const CoverageSet& set : result.coverage) {
    if (set.covered.empty()) continue;
    const std::size_t covered = covered_count(set);
    out += fmt::format("| {} | {} | {} | {} |\n", coverage_label(set), grouped(covered),
                       grouped(set.covered.size()), percentage(covered, set.covered.size()));
  }
  return out;
}

std::string findings_markdown(const Result& result) {
  constexpr std::size_t most_in_full = 20;  // a ticket or a job's page takes only so much
  std::string out;
  for (std::size_t index = 0; index < result.findings.size(); ++index) {
    const Finding& finding = result.findings[index];
    if (index < most_in_full) {
      out += fmt::format(
          "\n## {}\n\n{}", finding.id,
          code_block(finding_text(finding, finding_file_name(finding), {}, replay_target(result))));
    } else {
      out += fmt::format("{}- {}\n", index == most_in_full ? "\n## More findings\n\n" : "", finding.id);
    }
  }
  return out;
}

std::string questions_markdown(const Result& result) {
  std::string out = result.questions.empty() ? "" : "\n## Questions\n\n";
  for (const Question& question : result.questions) {
    out += fmt::format("- What should {} do in {}?\n", code_span(question.event), code_span(question.state));
    for (const auto& [answer, times] : question.answers) {
      out += fmt::format("  - {}: {}\n", how_often(times), code_span(answer));
    }
  }
  return out;
}

}  // namespace

std::string summary_markdown(const Result& result) {
  std::string out = fmt::format("# misstep: {}\n\n{} at {}: {}.\n", verdict(result),
                                code_span(result.model_name), code_span(result.target), effort(result));
  if (const std::vector<std::string> lines = caveats(result); !lines.empty())
    out += "\n" + code_block(joined(lines, "\n"));
  return out + coverage_markdown(result) + findings_markdown(result) + questions_markdown(result);
}

}  // namespace misstep
