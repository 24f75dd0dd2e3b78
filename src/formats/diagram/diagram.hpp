#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

enum class Dialect { mermaid, plantuml };

enum class ShapeId : std::uint32_t {};
inline constexpr ShapeId canvas{};  // the shape around all others

// A region of a shape.
struct Compartment {
  ShapeId owner{};
  std::size_t region = 0;

  auto operator<=>(const Compartment&) const = default;
};

struct Shape {
  enum class Kind { state, start, end, choice, fork, join, history, deep_history };

  Kind kind = Kind::state;
  std::string id;
  std::string title;  // state "title" as id
  std::vector<Phrase> descriptions;
  std::vector<std::string> notes;
  Compartment home;
  Location location;
};

struct DiagramLink {
  ShapeId from{};
  ShapeId to{};
  Phrase label;
};

// A state diagram as it is drawn, with its pseudostates.
struct Diagram {
  Location location;
  Indexed<ShapeId, Shape> shapes{Shape{}};
  std::vector<DiagramLink> links;

  // The shape that is or holds `shape` and lies directly in `owner`.
  std::optional<ShapeId> lifted(ShapeId shape, ShapeId owner) const {
    for (; shape != canvas; shape = shapes[shape].home.owner) {
      if (shapes[shape].home.owner == owner) return shape;
    }
    return std::nullopt;
  }
};

// The label of the link that leaves a composite once its regions are done.
inline constexpr std::string_view done_label = "when done";

// The lines of each state diagram in a file or a block of code, without header and footer.
// With `must_look_like_one`, PlantUML that could as well be a sequence diagram is left out.
std::vector<std::vector<Phrase>> state_diagrams(std::span<const Phrase> lines, Dialect dialect,
                                                bool must_look_like_one);

Diagram parse_diagram(std::span<const Phrase> lines, Dialect dialect, Diagnostics& diagnostics);

// Turns forks and joins into composites with parallel regions, or failing that into choices.
void resolve_forks(Diagram& diagram, Diagnostics& diagnostics);

Chart chart_of(Diagram diagram, Diagnostics& diagnostics);

}  // namespace misstep
