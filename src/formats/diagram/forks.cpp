#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "diagram.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_bars = 200;

using Shapes = std::set<ShapeId>;

class Forks {
 public:
  Forks(Diagram& diagram, Diagnostics& diagnostics) : diagram_(diagram), diagnostics_(diagnostics) {}

  void resolve() {
    wrap_outermost_regions();
    std::vector<ShapeId> bars;
    for (const ShapeId id : diagram_.shapes.ids()) {
      if (kind(id) == Shape::Kind::fork || kind(id) == Shape::Kind::join) bars.push_back(id);
    }
    if (bars.size() > most_bars) {
      throw InputError(diagram_.location,
                       fmt::format("a diagram may have at most {} forks and joins", most_bars));
    }
    std::vector<ShapeId> forks;
    std::vector<ShapeId> joins;
    for (const ShapeId bar : bars) classify(bar, forks, joins);
    // A fork within a branch must become one state before the branch can be followed to its end.
    for (std::size_t before = 0; before != forks.size();) {
      before = forks.size();
      std::erase_if(forks, [&](ShapeId fork) { return enter_regions(fork) || make_regions(fork); });
    }
    for (const ShapeId fork : forks) {
      kind(fork) = Shape::Kind::choice;
      diagnostics_.warning(diagram_.shapes[fork].location,
                           "the branches of this fork are not separate, so it is read as a choice of one",
                           "draw them as regions of one state, divided by '--'");
    }
    for (const ShapeId join : joins) leave_regions(join);
  }

 private:
  Shape::Kind& kind(ShapeId id) { return diagram_.shapes[id].kind; }

  std::vector<ShapeId> ends_of_links(ShapeId id, ShapeId DiagramLink::* near,
                                     ShapeId DiagramLink::* far) const {
    std::vector<ShapeId> ends;
    for (const DiagramLink& link : diagram_.links) {
      if (link.*near == id) ends.push_back(link.*far);
    }
    return ends;
  }
  std::vector<ShapeId> targets(ShapeId id) const {
    return ends_of_links(id, &DiagramLink::from, &DiagramLink::to);
  }
  std::vector<ShapeId> sources(ShapeId id) const {
    return ends_of_links(id, &DiagramLink::to, &DiagramLink::from);
  }

  // PlantUML lets "--" divide the whole diagram.
  void wrap_outermost_regions() {
    const auto is_divided = [](const Shape& shape) {
      return shape.home.owner == canvas && shape.home.region > 0;
    };
    if (std::ranges::none_of(diagram_.shapes, is_divided)) return;
    const auto all = static_cast<ShapeId>(diagram_.shapes.size());
    for (Shape& shape : diagram_.shapes | std::views::drop(1)) {
      if (shape.home.owner == canvas) shape.home.owner = all;
    }
    diagram_.shapes.add({.id = "all regions", .location = diagram_.location});
  }

  // A bar is what its arrows make it, whatever it was declared as, and may be a join and then a fork.
  void classify(ShapeId bar, std::vector<ShapeId>& forks, std::vector<ShapeId>& joins) {
    const bool splits = targets(bar).size() > 1;
    const bool gathers = sources(bar).size() > 1 && (kind(bar) == Shape::Kind::join || !splits);
    kind(bar) = gathers ? Shape::Kind::join : splits ? Shape::Kind::fork : Shape::Kind::choice;
    if (gathers) joins.push_back(bar);
    if (gathers && splits) {
      const ShapeId fork = diagram_.shapes.add(diagram_.shapes[bar]);
      kind(fork) = Shape::Kind::fork;
      for (DiagramLink& link : diagram_.links) link.from = link.from == bar ? fork : link.from;
      diagram_.links.push_back({bar, fork, {"", diagram_.shapes[bar].location}});
      bar = fork;
    }
    if (splits) forks.push_back(bar);
  }

  // The composite in whose separate regions some of `shapes` lie, and which holds them all.
  std::optional<ShapeId> divided_among(const std::vector<ShapeId>& shapes) const {
    for (ShapeId owner = diagram_.shapes[shapes[0]].home.owner; owner != canvas;
         owner = diagram_.shapes[owner].home.owner) {
      if (!std::ranges::all_of(shapes,
                               [&](ShapeId shape) { return diagram_.lifted(shape, owner).has_value(); }))
        continue;
      std::set<std::size_t> regions;
      for (const ShapeId shape : shapes)
        regions.insert(diagram_.shapes[*diagram_.lifted(shape, owner)].home.region);
      return regions.size() > 1 ? std::optional(owner) : std::nullopt;
    }
    return std::nullopt;
  }

  // Each arrow from the fork becomes the start of its target's region in `composite`.
  void start_regions(ShapeId fork, ShapeId composite) {
    for (DiagramLink& link : diagram_.links) {
      if (link.from != fork) continue;
      const Compartment home = diagram_.shapes[*diagram_.lifted(link.to, composite)].home;
      link.from =
          diagram_.shapes.add({.kind = Shape::Kind::start, .home = home, .location = link.label.location});
    }
  }

  bool enter_regions(ShapeId fork) {
    const auto composite = divided_among(targets(fork));
    if (!composite) return false;
    start_regions(fork, *composite);
    kind(fork) = Shape::Kind::choice;
    diagram_.links.push_back({fork, *composite, {"", diagram_.shapes[fork].location}});
    return true;
  }

  // The shapes beside the fork that links lead to from `first`, or from which they lead to it.
  // Forks and joins are met, but not passed.
  Shapes spread(ShapeId first, ShapeId fork, bool forward) {
    const ShapeId owner = diagram_.shapes[fork].home.owner;
    std::multimap<ShapeId, ShapeId> next;
    for (const DiagramLink& link : diagram_.links) {
      const auto from = diagram_.lifted(link.from, owner);
      const auto to = diagram_.lifted(link.to, owner);
      if (from && to && *from != fork && *to != fork)
        next.emplace(forward ? *from : *to, forward ? *to : *from);
    }
    Shapes met{first};
    for (std::vector<ShapeId> open{first}; !open.empty();) {
      const auto [begin, end] = next.equal_range(open.back());
      open.pop_back();
      for (const ShapeId shape : std::ranges::subrange(begin, end) | std::views::values) {
        if (kind(shape) == Shape::Kind::end || !met.insert(shape).second) continue;
        if (kind(shape) != Shape::Kind::join && kind(shape) != Shape::Kind::fork) open.push_back(shape);
      }
    }
    return met;
  }

  // Makes the fork a composite, with a region for each branch.
  bool make_regions(ShapeId fork) {
    std::vector<Shapes> branches;
    for (const ShapeId target : targets(fork)) {
      const auto first = diagram_.lifted(target, diagram_.shapes[fork].home.owner);
      if (!first || *first == fork || kind(*first) != Shape::Kind::state || branches.size() > most_bars)
        return false;
      branches.push_back(spread(*first, fork, true));
    }
    const auto join = std::ranges::find_if(branches[0], [&](ShapeId shape) {
      return kind(shape) == Shape::Kind::join &&
             std::ranges::all_of(branches, [&](const Shapes& branch) { return branch.contains(shape); });
    });
    if (join != branches[0].end()) {
      // What does not lead to the join, such as a state for failure, lies outside the regions.
      Shapes before = spread(*join, fork, false);
      before.erase(*join);
      for (Shapes& branch : branches)
        std::erase_if(branch, [&](ShapeId shape) { return !before.contains(shape); });
    }
    Shapes all;
    for (const ShapeId shape : branches | std::views::join) {
      if (kind(shape) == Shape::Kind::fork || kind(shape) == Shape::Kind::join || !all.insert(shape).second)
        return false;
    }
    if (std::ranges::any_of(branches, &Shapes::empty)) return false;
    for (std::size_t region = 0; region < branches.size(); ++region) {
      for (const ShapeId shape : branches[region]) diagram_.shapes[shape].home = {fork, region};
    }
    kind(fork) = Shape::Kind::state;
    start_regions(fork, fork);
    leave_regions_if_joined(fork);
    return true;
  }

  void leave_regions_if_joined(ShapeId composite) {
    for (const ShapeId id : diagram_.shapes.ids()) {
      if (kind(id) == Shape::Kind::join && divided_among(sources(id)) == composite) leave_regions(id);
    }
  }

  // A join of regions becomes their composite's `when done`. Any other only merges paths.
  void leave_regions(ShapeId join) {
    if (kind(join) != Shape::Kind::join) return;
    kind(join) = Shape::Kind::choice;
    const auto composite = divided_among(sources(join));
    if (!composite) return;
    for (DiagramLink& link : diagram_.links) {
      if (link.to != join) continue;
      const bool rests =
          link.label.text.empty() && kind(link.from) == Shape::Kind::state && targets(link.from).size() == 1;
      const Compartment home = diagram_.shapes[*diagram_.lifted(link.from, *composite)].home;
      link.to =
          diagram_.shapes.add({.kind = Shape::Kind::end, .home = home, .location = link.label.location});
      if (!rests && link.label.text.empty()) link.label.text = diagram_.shapes[join].id;
    }
    diagram_.links.push_back({*composite, join, {std::string(done_label), diagram_.shapes[join].location}});
  }

  Diagram& diagram_;
  Diagnostics& diagnostics_;
};

}  // namespace

void resolve_forks(Diagram& diagram, Diagnostics& diagnostics) {
  Forks(diagram, diagnostics).resolve();
}

}  // namespace misstep
