#include "step_rows.hpp"

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "misstep/model/repetition.hpp"
#include "wording.hpp"

namespace misstep {
namespace {

std::string loop_text(std::span<const StepEvidence> steps, Repetition loop) {
  std::vector<std::string> body;
  for (const StepEvidence& step : steps.first(loop.period)) body.push_back(one_line(step.text));
  if (loop.times == 1) return body.front();
  return fmt::format("{} × {}", loop.period == 1 ? body.front() : "(" + joined(body, ", ") + ")",
                     grouped(loop.times));
}

std::string move_text(std::span<const StepEvidence> steps) {
  const std::string& from = steps.front().from;
  const std::string& to = steps.back().to;
  if (from.empty()) return to;
  if (to.empty()) return "in " + from;
  if (from != to) return from + " → " + to;
  return (steps.size() > 1 ? "ends in " : "stays ") + to;
}

StepRow row_of(const Finding& finding, std::span<const StepEvidence> steps, std::string text) {
  const auto first = static_cast<std::size_t>(steps.data() - finding.evidence.data()) + 1;
  const std::size_t last = first + steps.size() - 1;
  return {steps, first == last ? std::to_string(first) : fmt::format("{}–{}", first, last), std::move(text),
          one_line(move_text(steps)), last == finding.evidence.size()};
}

void leave_out_middle(const Finding& finding, std::vector<StepRow>& rows, std::size_t most) {
  const auto first = rows.begin() + static_cast<std::ptrdiff_t>(most / 4);
  const auto last = first + static_cast<std::ptrdiff_t>(rows.size() - most);
  const std::span stretch(first->steps.data(), last->steps.data() + last->steps.size());
  *first = row_of(finding, stretch, "… " + counted(stretch.size(), "more step"));
  rows.erase(first + 1, last + 1);
}

}  // namespace

std::vector<StepRow> step_rows(const Finding& finding, std::size_t most) {
  constexpr std::size_t longest_period = 12, fewest_times = 3;
  std::vector<StepRow> rows;
  for (std::span rest(finding.evidence); !rest.empty(); rest = rest.subspan(rows.back().steps.size())) {
    const Repetition loop =
        opening_loop(rest.first(rest.size() - 1), longest_period, fewest_times, &StepEvidence::text);
    rows.push_back(row_of(finding, rest.first(loop.length()), loop_text(rest, loop)));
  }
  if (rows.size() > most) leave_out_middle(finding, rows, most);
  return rows;
}

}  // namespace misstep
