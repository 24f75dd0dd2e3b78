#include <filesystem>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "../wording.hpp"
#include "screen.hpp"
#include "table_text.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_listed_lines = 20;

std::string coverage_paragraph(const Result& result, const TerminalStyle& style) {
  constexpr std::size_t bar_width = 20;
  const auto share = [](const CoverageSet& set) {
    return grouped(covered_count(set)) + " of " + grouped(set.covered.size());
  };
  const std::size_t label_width = widest(result.coverage, coverage_label);
  const std::size_t share_width = widest(result.coverage, share);
  std::string out;
  for (const CoverageSet& set : result.coverage) {
    if (set.covered.empty()) continue;
    const std::size_t covered = covered_count(set), filled = covered * bar_width / set.covered.size();
    add_line(out, fmt::format("  {}  {}  {}{} {:>4}", left_aligned(coverage_label(set), label_width),
                              right_aligned(share(set), share_width),
                              inked(repeated("━", filled), Ink::green, style),
                              inked(repeated("╌", bar_width - filled), Ink::faint, style),
                              percentage(covered, set.covered.size())));
  }
  return out;
}

// At most most_listed_lines of `items`, each as `add_item` writes it.
template <typename Item>
std::string listed(const std::vector<Item>& items, std::string_view more, const auto& add_item) {
  std::string out;
  for (const Item& item : std::span(items).first(std::min(items.size(), most_listed_lines)))
    add_item(out, item);
  if (items.size() > most_listed_lines)
    add_line(out, "  … and " + counted(items.size() - most_listed_lines, more) + " in the report");
  return out;
}

std::string questions_paragraph(const Result& result, const TerminalStyle& style) {
  return listed(result.questions, "more question", [&](std::string& out, const Question& question) {
    add_line(out, fmt::format("  {} What should '{}' do in '{}'?  {}", inked("?", Ink::cyan, style),
                              one_line(question.event), one_line(question.state),
                              inked(place_of(question.model_line), Ink::faint, style)));
    if (question.answers.empty()) add_line(out, "      not reached");
    for (const auto& [answer, times] : question.answers) {
      add_line(out,
               fmt::format("      {} ({})", clipped(one_line(answer), style.columns - 24), how_often(times)));
    }
  });
}

std::string caveats_paragraph(const Result& result, const TerminalStyle& style) {
  return listed(caveats(result), "more note", [&](std::string& out, const std::string& caveat) {
    std::string sign = inked("!", Ink::yellow, style);
    for (const std::string& line : wrapped(caveat, style.columns - 4)) {
      add_line(out, fmt::format("  {} {}", std::exchange(sign, " "), line));
    }
  });
}

std::string findings_paragraph(const Result& result, const TerminalStyle& style) {
  const std::size_t id_width = widest(result.findings, &Finding::id);
  return listed(result.findings, "more finding", [&](std::string& out, const Finding& finding) {
    const std::string facts = fmt::format("{}, seen {}{}", counted(finding.evidence.size(), "step"),
                                          how_often(finding.seen), finding.known ? ", known" : "");
    add_line(out, fmt::format("  {} {}  {}", inked("✗", finding.known ? Ink::yellow : Ink::red, style),
                              left_aligned(finding.id, id_width), inked(facts, Ink::faint, style)));
  });
}

Ink verdict_ink(const Result& result) {
  const Conclusion conclusion = conclusion_of(result);
  if (conclusion == Conclusion::findings) return Ink::red;
  return conclusion == Conclusion::nothing_found ? Ink::green : Ink::yellow;
}

}  // namespace

std::string summary_text(const Result& result, const std::string& folder, const TerminalStyle& style) {
  std::string out;
  add_line(out, inked(one_line(result.model_name), Ink::bold, style) + " at " + one_line(result.target));
  add_line(out);
  for (const std::string& paragraph : {table_text(result.table, style), coverage_paragraph(result, style),
                                       questions_paragraph(result, style), findings_paragraph(result, style),
                                       caveats_paragraph(result, style)}) {
    if (!paragraph.empty()) add_line(out, paragraph);
  }
  add_line(out, inked(inked(verdict(result), verdict_ink(result), style), Ink::bold, style) + ": " +
                    effort(result));
  if (!folder.empty()) {
    add_line(out, "Report: " + inked(one_line((std::filesystem::path(folder) / "report.html").string()),
                                     Ink::cyan, style));
  }
  return out;
}

std::string progress_text(const Result& result) {
  std::string line = fmt::format("{}  {}", to_text(std::chrono::floor<std::chrono::seconds>(result.elapsed)),
                                 counted(result.requests, "request"));
  for (const CoverageSet& set : result.coverage) {
    if (set.name == "states" || set.name == "valid" || set.name == "invalid") {
      line += fmt::format("  {} {}/{}", set.name, covered_count(set), set.covered.size());
    }
  }
  return line + "  " + counted(result.findings.size(), "finding");
}

}  // namespace misstep
