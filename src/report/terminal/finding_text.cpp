#include <cmath>
#include <utility>

#include <fmt/core.h>

#include "../step_rows.hpp"
#include "../timeline.hpp"
#include "../wording.hpp"
#include "misstep/core/text.hpp"
#include "misstep/core/yaml.hpp"
#include "screen.hpp"

namespace misstep {
namespace {

class FindingPrinter {
 public:
  FindingPrinter(const Finding& finding, const TerminalStyle& style) : finding_(finding), style_(style) {}

  std::string text(const std::string& record, const std::string& file, const std::string& target) && {
    add_heading();
    add_steps();
    add_entry("expected", finding_.expected, Ink::green);
    add_entry("actual", finding_.actual, Ink::red);
    add_reasons();
    end_paragraph();
    add_timeline();
    add_exchanges();
    add_model_line();
    add_entry("record", record);
    // Never wrapped, so that it can be pasted.
    if (!file.empty()) add_labelled("replay", inked(replay_command(file, target), Ink::cyan, style_));
    end_paragraph();
    return std::move(out_);
  }

 private:
  static constexpr std::size_t label_width = 10;
  static constexpr std::size_t margin = 2 + label_width;
  static constexpr std::size_t most_entry_lines = 12;

  void end_paragraph() {
    if (!out_.ends_with("\n\n")) add_line(out_);
  }

  void add_labelled(std::string_view label, const std::string& line) {
    add_line(out_,
             "  " + inked(label, Ink::faint, style_) + repeated(" ", label_width - width_of(label)) + line);
  }

  // A long text keeps its first and last lines: in a reply, the status and the body.
  void add_entry(std::string_view label, const std::string& text, Ink ink = Ink::plain) {
    if (text.empty()) return;
    const std::vector<std::string> lines = wrapped(printable(text), style_.columns - margin);
    const std::size_t left_out = lines.size() > most_entry_lines ? lines.size() - most_entry_lines + 1 : 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
      if (left_out > 0 && index == most_entry_lines / 2) {
        add_labelled("", inked("… " + counted(left_out, "more line"), Ink::faint, style_));
        index += left_out;
      }
      add_labelled(index == 0 ? label : "", inked(lines[index], ink, style_));
    }
  }

  void add_heading() {
    const std::string kind = fmt::format("✗ {}{}", to_text(finding_.kind), finding_.known ? " (known)" : "");
    add_line(out_, inked(kind + ":", finding_.known ? Ink::yellow : Ink::red, style_) + " " +
                       inked(headline(finding_), Ink::bold, style_));
    end_paragraph();
  }

  void add_steps() {
    constexpr std::size_t most_rows = 40;
    const std::vector<StepRow> rows = step_rows(finding_, most_rows);
    const std::size_t number_width = widest(rows, &StepRow::numbers);
    const std::size_t text_width = std::min(widest(rows, &StepRow::text), style_.columns / 2);
    for (const StepRow& row : rows) {
      add_line(
          out_,
          fmt::format("  {}  {}  {}{}", inked(right_aligned(row.numbers, number_width), Ink::faint, style_),
                      inked(left_aligned(row.text, text_width), row.fails ? Ink::red : Ink::bold, style_),
                      inked(row.move, Ink::faint, style_),
                      row.fails ? inked("  ← fails", Ink::red, style_) : ""));
    }
    const Value::List* bare_steps = finding_.steps.if_list();
    if (rows.empty() && bare_steps != nullptr && !bare_steps->empty())
      add_entry("steps", to_yaml_line(finding_.steps));
    end_paragraph();
  }

  void add_reasons() {
    constexpr std::size_t most_reasons = 8;
    const std::vector<std::string>& reasons = finding_.reasons;
    const char* label = "because";
    for (std::size_t index = 0; index < std::min(reasons.size(), most_reasons); ++index) {
      const char* bullet = "- ";
      for (const std::string& line : wrapped(printable(reasons[index]), style_.columns - margin - 2)) {
        add_labelled(std::exchange(label, ""), std::exchange(bullet, "  ") + line);
      }
    }
    if (reasons.size() > most_reasons)
      add_entry("", "… " + counted(reasons.size() - most_reasons, "more reason"), Ink::faint);
  }

  static std::string bar_of(const Timeline& timeline, const Timeline::Lane& lane, std::size_t width) {
    const auto column = [&](Duration moment) {
      return static_cast<std::size_t>(
          std::lround(timeline.position(moment) * static_cast<double>(width - 1)));
    };
    const std::size_t first = column(lane.from), length = column(lane.to) - first;
    const std::string bar = length == 0 ? "│" : "├" + repeated(lane.waiting ? "┄" : "─", length - 1) + "┤";
    return left_aligned(std::string(first, ' ') + bar, width);
  }

  void add_timeline() {
    constexpr std::size_t most_lanes = 12, narrowest_bars = 12, widest_bars = 40;
    const Timeline timeline = timeline_of(finding_, most_lanes);
    const std::size_t name_width =
        std::min(widest(timeline.lanes, &Timeline::Lane::label), style_.columns / 3);
    const std::size_t times_width = widest(timeline.lanes, &Timeline::Lane::times);
    const std::size_t taken =
        margin + name_width + times_width + widest(timeline.lanes, &Timeline::Lane::outcome) + 6;
    const std::size_t bar_width =
        std::clamp(style_.columns - std::min(style_.columns, taken), narrowest_bars, widest_bars);
    for (const Timeline::Lane& lane : timeline.lanes) {
      add_labelled(
          &lane == timeline.lanes.data() ? "timeline" : "",
          fmt::format("{}  {}  {}  {}", left_aligned(clipped(lane.label, name_width), name_width),
                      inked(bar_of(timeline, lane, bar_width), lane.judged ? Ink::cyan : Ink::faint, style_),
                      inked(left_aligned(lane.times(), times_width), Ink::faint, style_), lane.outcome));
    }
    end_paragraph();
  }

  // Those of the failing step, or of a gauge, which has no steps. Of many tries, the last ones matter.
  void add_exchanges() {
    constexpr std::size_t most_exchanges = 6;
    const std::span exchanges(finding_.evidence.empty() ? finding_.preparation
                                                        : finding_.evidence.back().exchanges);
    for (const ExchangeEvidence& exchange : exchanges.last(std::min(exchanges.size(), most_exchanges))) {
      const std::string label = exchange.call     ? fmt::format("call {}", *exchange.call)
                                : exchange.judged ? "request"
                                                  : one_line(exchange.role);
      add_entry(clipped(label, label_width - 1), exchange.request);
      add_entry("reply", exchange.reply.empty() ? "(" + exchange.told + ")" : exchange.reply);
      end_paragraph();
    }
  }

  void add_model_line() {
    if (finding_.model_line.file.empty()) return;
    add_labelled("model", place_of(finding_.model_line));
    add_entry("", std::string(trimmed(finding_.model_line.text)));
  }

  const Finding& finding_;
  const TerminalStyle& style_;
  std::string out_;
};

}  // namespace

std::string finding_text(const Finding& finding, const std::string& file, const TerminalStyle& style,
                         const std::string& target) {
  return FindingPrinter(finding, style).text(track_record(finding), file, target);
}

std::string replay_text(const Finding& finding, const std::string& file, const TerminalStyle& style) {
  return FindingPrinter(finding, style).text(reproduction_record(finding), file, {});
}

}  // namespace misstep
