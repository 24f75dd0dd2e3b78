#include "diagrams.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "../wording.hpp"
#include "drawing.hpp"

namespace misstep {
namespace {

constexpr double diagram_margin = 18;

std::string curve_path(const std::vector<Point>& curve) {
  std::string path;
  for (std::size_t index = 0; index < curve.size(); ++index) {
    path += fmt::format("{}{:.1f},{:.1f}",
                        index == 0   ? "M"
                        : index == 1 ? "C"
                                     : " ",
                        curve[index].x, curve[index].y);
  }
  return path;
}

// Near the start of the curve, clear of the label at its middle.
Point badge_place(const std::vector<Point>& curve) {
  constexpr double distance = 15;
  if (curve.size() < 2) return {};
  const Point way{curve[1].x - curve[0].x, curve[1].y - curve[0].y};
  const double share = distance / std::max(1.0, std::hypot(way.x, way.y));
  return {curve[0].x + way.x * share, curve[0].y + way.y * share};
}

Value link_view(const Drawing& drawing, const Drawing::Link& link, const FindingPath& path) {
  const auto move = path.moves.find({drawing.boxes[link.from].state, drawing.boxes[link.to].state});
  const bool taken = move != path.moves.end();
  const Point badge = badge_place(link.curve);
  return Value::Object{
      {"look", taken                                  ? "taken"
               : link.covered || !path.states.empty() ? "covered"
                                                      : "unreached"},
      {"path", curve_path(link.curve)},
      {"label", link.label},
      {"x", link.label_center.x},
      {"y", link.label_center.y},
      {"step",
       taken ? Value(Value::Object{{"number", move->second}, {"x", badge.x}, {"y", badge.y}}) : Value()}};
}

Value box_view(const Table& table, const Drawing::Box& box, const FindingPath& path) {
  const auto holds_state = [&](const auto& states) { return std::ranges::count(states, box.state) > 0; };
  const bool fails = path.states.empty() ? table.marks[box.state].find(static_cast<char>(CellMark::failed)) !=
                                               std::string::npos
                                         : holds_state(path.failing);
  return Value::Object{{"look", fails                      ? "failed"
                                : holds_state(path.states) ? "taken"
                                                           : "plain"},
                       {"failing_step", holds_state(path.failing) ? Value(path.length) : Value()},
                       {"start", holds_state(table.starts)},
                       {"name", table.states[box.state]},
                       {"label", box.label},
                       {"x", box.center.x},
                       {"y", box.center.y},
                       {"left", box.center.x - box.size.x / 2},
                       {"top", box.center.y - box.size.y / 2},
                       {"width", box.size.x},
                       {"height", box.size.y}};
}

Value diagram_view(const Table& table, const Drawing& drawing, const FindingPath& path) {
  if (!drawing.size) return {};
  Value::List boxes, links;
  for (const Drawing::Box& box : drawing.boxes) boxes.push_back(box_view(table, box, path));
  for (const Drawing::Link& link : drawing.links) links.push_back(link_view(drawing, link, path));
  const bool partial = drawing.boxes.size() < table.states.size();
  return Value::Object{
      {"margin", diagram_margin},
      {"width", drawing.size->x + 2 * diagram_margin},
      {"height", drawing.size->y + 2 * diagram_margin},
      {"boxes", std::move(boxes)},
      {"links", std::move(links)},
      {"part",
       partial ? fmt::format("{} of {}", drawing.boxes.size(), counted(table.states.size(), "state")) : ""}};
}

}  // namespace

Diagrams diagrams_of(const Table& table, std::span<const Finding> findings) {
  Diagrams diagrams{.paths = std::vector<Value>(findings.size())};
  if (table.states.size() < 2) {
    diagrams.why_none = "With one state there is nothing to draw.";
    return diagrams;
  }
  const Drafter drafter(table);
  std::vector<FindingPath> paths;
  std::vector<Drawing> drawings;
  for (const Finding& finding : findings)
    drawings.push_back(drafter.around(paths.emplace_back(drafter.path_of(finding))));
  if (std::optional<Drawing> whole = drafter.whole()) drawings.push_back(std::move(*whole));
  lay_out(drawings);

  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (!paths[index].states.empty())
      diagrams.paths[index] = diagram_view(table, drawings[index], paths[index]);
  }
  if (!drawings.empty() && !drawings.back().size) {
    diagrams.why_none =
        "Diagrams need Graphviz, whose dot was not found or did not finish. Install it, then run misstep "
        "report on this folder.";
  } else if (drawings.size() == findings.size()) {
    diagrams.why_none =
        "The table is too large to read as one diagram. Each finding shows the part around its path.";
  } else {
    diagrams.whole = diagram_view(table, drawings.back(), {});
  }
  return diagrams;
}

}  // namespace misstep
