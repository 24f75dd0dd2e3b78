#include "drawing.hpp"

#include <algorithm>
#include <ranges>

#include "../terminal/screen.hpp"
#include "../wording.hpp"

namespace misstep {
namespace {

constexpr std::size_t small_table_states = 10;
constexpr std::size_t widest_diagram_label = 28;

// Of the monospaced type that style.css gives a diagram.
Point label_size(const std::string& label, Point padding) {
  constexpr double character_width = 7.3, line_height = 14;
  return {static_cast<double>(width_of(label)) * character_width + padding.x, line_height + padding.y};
}

// Arrows between the same two states become one link.
void add_link(Drawing& drawing, std::size_t from, std::size_t to, const Arrow& arrow) {
  const auto link = std::ranges::find_if(
      drawing.links, [&](const auto& known) { return known.from == from && known.to == to; });
  const std::string label = one_line(arrow.label);
  if (link == drawing.links.end()) {
    drawing.links.push_back({.from = from, .to = to, .label = label, .covered = arrow.covered});
    return;
  }
  link->covered &= arrow.covered;
  if (link->label != label && !link->label.ends_with(", " + label)) link->label += ", " + label;
}

}  // namespace

Drafter::Drafter(const Table& table) : table_(table), leaving_(table.states.size()) {
  for (std::size_t state = 0; state < table.states.size(); ++state)
    indexes_.emplace(table.states[state], state);
  for (const Arrow& arrow : table.arrows) leaving_[arrow.from].push_back(&arrow);
}

// Evidence says "a or b" where the state could not be told.
std::vector<std::size_t> Drafter::states_named(std::string_view words) const {
  if (const auto found = indexes_.find(words); found != indexes_.end()) return {found->second};
  std::vector<std::size_t> states;
  for (const auto& name : std::views::split(words, std::string_view(" or "))) {
    const auto found = indexes_.find(std::string_view(name.begin(), name.end()));
    if (found != indexes_.end()) states.push_back(found->second);
  }
  return states;
}

FindingPath Drafter::path_of(const Finding& finding) const {
  FindingPath path{.length = finding.evidence.size()};
  std::set<std::size_t> seen;
  for (std::size_t number = path.length; number > 0; --number) {
    const StepEvidence& step = finding.evidence[number - 1];
    const std::vector<std::size_t> sources = states_named(step.from);
    if (number == path.length) path.failing = sources;
    for (const std::size_t from : sources) {
      if (seen.insert(from).second) path.states.push_back(from);
      if (number == path.length) continue;
      for (const std::size_t to : states_named(step.to)) {
        // A refused call stays where it is without taking the state's loop.
        const auto is_taken = [&](const Arrow* arrow) {
          return arrow->to == to && std::ranges::count(step.events, arrow->label) > 0;
        };
        if (from != to || std::ranges::any_of(leaving_[from], is_taken)) path.moves[{from, to}] = number;
      }
    }
  }
  return path;
}

// The arrows among `states` that touch one of `focus`.
Drawing Drafter::drawing_of(const std::set<std::size_t>& states, const std::set<std::size_t>& focus) const {
  Drawing drawing;
  std::map<std::size_t, std::size_t> boxes;
  for (const std::size_t state : states) {
    const std::string label = clipped(one_line(table_.states[state]), widest_diagram_label);
    boxes[state] = drawing.boxes.size();
    drawing.boxes.push_back({state, label, label_size(label, {24, 16})});
  }
  for (const std::size_t state : states) {
    for (const Arrow* arrow : leaving_[state]) {
      if (states.contains(arrow->to) && (focus.contains(state) || focus.contains(arrow->to))) {
        add_link(drawing, boxes[state], boxes[arrow->to], *arrow);
      }
    }
  }
  for (Drawing::Link& link : drawing.links) {
    link.label = clipped(link.label, widest_diagram_label);
    link.label_size = label_size(link.label, {36, 4});  // with room for a step's number beside it
  }
  return drawing;
}

std::optional<Drawing> Drafter::whole() const {
  constexpr std::size_t most_states = 40, most_links = small_table_states * small_table_states;
  if (table_.states.size() > most_states) return std::nullopt;
  const auto indexes = std::views::iota(std::size_t{0}, table_.states.size());
  const std::set<std::size_t> all(indexes.begin(), indexes.end());
  Drawing drawing = drawing_of(all, all);
  drawing.downward = all.size() > small_table_states;
  if (drawing.links.size() > most_links) return std::nullopt;
  return drawing;
}

Drawing Drafter::around(const FindingPath& path) const {
  constexpr std::size_t most_on_path = 6;
  if (table_.states.size() <= small_table_states) return *whole();
  const auto latest = std::span(path.states).first(std::min(path.states.size(), most_on_path));
  const std::set<std::size_t> focus(latest.begin(), latest.end());
  std::set<std::size_t> states = focus;
  for (const std::size_t state : latest) {
    for (const Arrow* arrow : leaving_[state]) {
      if (states.size() < small_table_states) states.insert(arrow->to);
    }
  }
  return drawing_of(states, focus);
}

}  // namespace misstep
