#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "labels.hpp"
#include "misstep/core/text.hpp"
#include "writers.hpp"

namespace misstep {

namespace {

std::string dot_string(const std::string& raw) {
  static const RE2 special(R"(["\\])");
  std::string text = printable(tidied(raw));
  RE2::GlobalReplace(&text, special, R"(\\\0)");
  return "\"" + text + "\"";
}

}  // namespace

std::string dot_text(const Chart& chart) {
  std::string text =
      fmt::format("digraph {} {{\n  rankdir=LR;\n  node [shape=box, style=rounded];\n  s0 [shape=point];\n",
                  dot_string(chart.name));
  const Region& all = chart.places[root_place].regions[0];
  for (const PlaceId id : all.states)
    text += fmt::format("  s{} [label={}];\n", index_of(id), dot_string(chart.places[id].name));
  for (const PlaceId start : all.starts) text += fmt::format("  s0 -> s{};\n", index_of(start));
  for (const PlaceId id : all.states) {
    for (const ChartCell& cell : chart.places[id].cells) {
      for (const Alternative& alternative : cell.alternatives) {
        if (alternative.effect != Effect::accept) continue;
        text += fmt::format("  s{} -> s{} [label={}{}];\n", index_of(id), index_of(*alternative.to),
                            dot_string(arrow_label(chart.spelling(cell.trigger), alternative)),
                            cell.trigger.kind == Trigger::Kind::timer ? ", style=dashed" : "");
      }
    }
  }
  return text + "}\n";
}

}  // namespace misstep
