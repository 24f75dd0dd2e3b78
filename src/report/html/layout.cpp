#include "layout.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <sstream>

#include <boost/asio/io_context.hpp>
#include <boost/process/args.hpp>
#include <boost/process/async.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <boost/process/search_path.hpp>
#include <fmt/core.h>

namespace misstep {
namespace {

constexpr double pixels_per_inch = 72;
constexpr std::chrono::seconds longest_layout(10);

// Labels are empty tables of the right size, which also spares dot the loading of fonts.
std::string dot_source(const Drawing& drawing) {
  std::string source = fmt::format(
      "digraph {{ rankdir={}; nodesep=0.25; ranksep=0.3; nslimit=4; node [shape=box, fixedsize=true, "
      "label=\"\"]; edge [arrowsize=0.8];\n",
      drawing.downward ? "TB" : "LR");
  for (std::size_t index = 0; index < drawing.boxes.size(); ++index) {
    const Point size = drawing.boxes[index].size;
    source += fmt::format("{} [width={:.3f}, height={:.3f}];\n", index, size.x / pixels_per_inch,
                          size.y / pixels_per_inch);
  }
  for (const Drawing::Link& link : drawing.links) {
    source += fmt::format(
        R"({} -> {} [label=<<table border="0" fixedsize="true" width="{:.0f}" height="{:.0f}"><tr><td></td></tr></table>>];)"
        "\n",
        link.from, link.to, link.label_size.x, link.label_size.y);
  }
  return source + "}\n";
}

std::string plain_layout(const std::string& source) {
  namespace process = boost::process;
  const auto program = process::search_path("dot");
  if (program.empty()) return {};
  try {
    boost::asio::io_context loop;
    std::future<std::string> output;
    const auto input = boost::asio::buffer(source);
    // Its destructor ends a dot that is still at work.
    const process::child dot(program, "-Tplain", process::std_in<input, process::std_out> output,
                             process::std_err > process::null, loop);
    loop.run_for(longest_layout);
    return output.wait_for(std::chrono::seconds(0)) == std::future_status::ready ? output.get() : "";
  } catch (const process::process_error&) {
    return {};
  }
}

// Reads the "plain" format, in which lengths are inches and y points up.
class LayoutReader {
 public:
  explicit LayoutReader(Drawing& drawing) : drawing_(drawing) {}

  void read(std::istream& plain) {
    for (std::string line, statement; statement != "stop" && std::getline(plain, line);) {
      std::istringstream words(line);
      words >> statement;
      if (double scale = 0; statement == "graph") words >> scale >> inches_.x >> inches_.y;
      if (statement == "node") read_box(words);
      if (statement == "edge") read_link(words);
      if (statement == "stop")
        drawing_.size = Point{inches_.x * pixels_per_inch, inches_.y * pixels_per_inch};
    }
  }

 private:
  Point read_point(std::istream& words) const {
    Point point;
    words >> point.x >> point.y;
    return {point.x * pixels_per_inch, (inches_.y - point.y) * pixels_per_inch};
  }

  void read_box(std::istream& words) {
    std::size_t index = 0;
    if (words >> index && index < drawing_.boxes.size()) drawing_.boxes[index].center = read_point(words);
  }

  void read_link(std::istream& words) {
    std::size_t from = 0, to = 0, points = 0;
    words >> from >> to >> points;
    const auto link = std::ranges::find_if(
        drawing_.links, [&](const auto& known) { return known.from == from && known.to == to; });
    if (link == drawing_.links.end()) return;
    while (words && link->curve.size() < points) link->curve.push_back(read_point(words));
    // The label may be several words. After it come its x and y, a style and a color.
    const std::vector<std::string> rest{std::istream_iterator<std::string>(words), {}};
    if (rest.size() < 4) return;
    std::istringstream place(rest.end()[-4] + " " + rest.end()[-3]);
    link->label_center = read_point(place);
  }

  Drawing& drawing_;
  Point inches_;
};

}  // namespace

void lay_out(std::span<Drawing> drawings) {
  if (drawings.empty()) return;
  std::string source;
  for (const Drawing& drawing : drawings) source += dot_source(drawing);
  std::istringstream plain(plain_layout(source));
  for (Drawing& drawing : drawings) LayoutReader(drawing).read(plain);
}

}  // namespace misstep
