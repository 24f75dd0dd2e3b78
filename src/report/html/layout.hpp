#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

// Where the boxes and arrows of a diagram go, in pixels. Graphviz works that out from sizes alone:
// it is never shown a name, so no name can upset it.
namespace misstep {

struct Point {
  double x = 0;
  double y = 0;
};

struct Drawing {
  struct Box {
    std::size_t state = 0;  // index in Table::states
    std::string label;
    Point size;
    Point center;
  };
  struct Link {
    std::size_t from = 0;  // indexes in `boxes`
    std::size_t to = 0;
    std::string label;
    Point label_size;
    bool covered = false;
    Point label_center;
    std::vector<Point> curve;  // a start, then three points for each cubic Bézier piece
  };

  std::vector<Box> boxes;
  std::vector<Link> links;  // at most one from a box to a box
  bool downward = false;
  std::optional<Point> size;  // once it is laid out
};

// Lays all of them out in one run of `dot`. Where it is missing, fails or is slow, they stay without a size.
void lay_out(std::span<Drawing> drawings);

}  // namespace misstep
