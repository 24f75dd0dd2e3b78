#include <map>

#include <fmt/core.h>
#include <re2/re2.h>

#include "../sketch/prose.hpp"
#include "labels.hpp"
#include "misstep/core/text.hpp"
#include "writers.hpp"

namespace misstep {
namespace {

// Whether the chart is what a diagram with no labels reads as.
bool is_named_by_targets(const Chart& chart) {
  bool skips = false;
  for (const Place& place : chart.places) {
    for (const ChartCell& cell : place.cells) {
      for (const Alternative& alternative : cell.alternatives) {
        skips |= alternative.effect == Effect::skip;
        const bool names_event =
            alternative.effect == Effect::accept && cell.trigger.kind == Trigger::Kind::event;
        if (names_event &&
            chart.spelling(cell.trigger) != chart.places[alternative.to.value_or(root_place)].name)
          return false;
      }
    }
  }
  return skips;
}

class DiagramWriter {
 public:
  DiagramWriter(const Chart& chart, Dialect dialect)
      : chart_(chart), is_mermaid_(dialect == Dialect::mermaid), unlabelled_(is_named_by_targets(chart)) {
    for (const Place& place : chart.places) ++name_counts_[name_key(place.name)];
    for (const PlaceId id : chart.places.ids()) ids_.add(identifier(id));
    for (const PlaceId id : chart.places.ids()) {
      for (const ChartCell& cell : chart.places[id].cells) {
        for (const Alternative& alternative : cell.alternatives) add_arrow(id, cell, alternative);
      }
    }
  }

  std::string text() && {
    text_ = is_mermaid_ ? "stateDiagram-v2\n" : "@startuml\nhide empty description\n";
    write_region(root_place, 0, is_mermaid_ ? "  " : "");
    return is_mermaid_ ? text_ : text_ + "@enduml\n";
  }

 private:
  std::string identifier(PlaceId id) const {
    static const RE2 plain(R"([A-Za-z]\w*)");
    static const RE2 keyword(
        R"((?i)(state|note|class|classDef|style|scale|direction|title|header|footer|legend|hide|end|as)|)"
        R"((click|href|default|stateDiagram|acc|skinparam).*)");
    const std::string& name = chart_.places[id].name;
    if (RE2::FullMatch(name, plain) && !RE2::FullMatch(name, keyword) && name_counts_.at(name_key(name)) == 1)
      return name;
    std::string made = fmt::format("s{}", index_of(id));
    while (name_counts_.contains(made)) made += "_";
    return made;
  }

  // Whatever the dialect would take for markup is written as an entity.
  std::string escaped(const std::string& raw) const {
    const std::string text = printable(tidied(raw));
    std::string safe;
    for (std::size_t index = 0; index < text.size(); ++index) {
      const char next = index + 1 < text.size() ? text[index + 1] : ' ';
      const bool special =
          std::string_view(is_mermaid_ ? "\"\\#;:`" : "\"\\$~").find(text[index]) != text.npos ||
          (std::string_view("<%&").find(text[index]) != text.npos && next != ' ' && next != '=') ||
          (std::string_view("[*_-/").find(text[index]) != text.npos && next == text[index]) ||
          (text[index] == '/' && next == '\'');
      safe += special ? fmt::format("{}{};", is_mermaid_ ? "#" : "&#", static_cast<int>(text[index]))
                      : text.substr(index, 1);
    }
    return safe;
  }

  // An arrow stands in the innermost region that holds both its ends.
  void add_arrow(PlaceId from, const ChartCell& cell, const Alternative& alternative) {
    if (alternative.effect != Effect::accept) return;
    const PlaceId to = alternative.to.value_or(from);
    const History history = alternative.history.value_or(chart_.places[to].history);
    const char* resume = is_mermaid_ || history == History::none || chart_.is_leaf(to) ? ""
                         : history == History::deep                                    ? "[H*]"
                                                                                       : "[H]";
    const bool named = !unlabelled_ || cell.trigger.kind != Trigger::Kind::event;
    const std::string label = escaped(arrow_label(named ? chart_.spelling(cell.trigger) : "", alternative));
    PlaceId anchor = from;
    while (!shares_region(anchor, to)) anchor = chart_.places[anchor].parent;
    arrows_[{chart_.places[anchor].parent, chart_.places[anchor].region}].push_back(
        fmt::format("{} --> {}{}{}", ids_[from], ids_[to], resume, label.empty() ? "" : " : " + label));
  }

  bool shares_region(PlaceId id, PlaceId inner) const {
    const Place& place = chart_.places[id];
    while (inner != root_place && chart_.places[inner].parent != place.parent)
      inner = chart_.places[inner].parent;
    return inner != root_place && chart_.places[inner].region == place.region;
  }

  void write_region(PlaceId parent, std::size_t number, const std::string& indent) {
    const Region& region = chart_.places[parent].regions[number];
    for (const PlaceId id : region.states) write_state(id, indent);
    const std::string first_values = parent == root_place ? escaped(first_values_text(chart_)) : "";
    for (const PlaceId start : region.starts) {
      text_ += fmt::format("{}[*] --> {}{}\n", indent, ids_[start],
                           first_values.empty() ? "" : " : / " + first_values);
    }
    for (const std::string& arrow : arrows_[{parent, number}]) text_ += indent + arrow + "\n";
  }

  void write_state(PlaceId id, const std::string& indent) {
    const Place& place = chart_.places[id];
    const bool titled = ids_[id] != place.name;
    const std::string declaration =
        titled ? fmt::format("state \"{}\" as {}", escaped(place.name), ids_[id]) : "state " + ids_[id];
    if (chart_.is_leaf(id)) {
      text_ += indent + (is_mermaid_ && !titled ? ids_[id] : declaration) + "\n";
    } else {
      text_ += indent + declaration + " {\n";
      for (std::size_t region = 0; region < place.regions.size(); ++region) {
        if (region > 0) text_ += indent + "  --\n";
        write_region(id, region, indent + "  ");
      }
      text_ += indent + "}\n";
    }
    if (place.notes.empty()) return;
    text_ += fmt::format("{}note right of {} : {}\n", indent, ids_[id], escaped(joined(place.notes, " ")));
  }

  const Chart& chart_;
  bool is_mermaid_;
  bool unlabelled_;
  std::map<std::string, std::size_t> name_counts_;
  Indexed<PlaceId, std::string> ids_;
  std::map<std::pair<PlaceId, std::size_t>, std::vector<std::string>> arrows_;
  std::string text_;
};

}  // namespace

std::string diagram_text(const Chart& chart, Dialect dialect) {
  return DiagramWriter(chart, dialect).text();
}

}  // namespace misstep
