#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "../sketch/prose.hpp"
#include "../sketch/sketch.hpp"
#include "diagram.hpp"
#include "misstep/core/text.hpp"
#include "misstep/formats/limits.hpp"

namespace misstep {
namespace {

constexpr std::size_t most_choices_in_a_row = 32;
constexpr std::size_t most_paths_through_choices = 200'000;
constexpr std::size_t most_alias_bytes = 60;

// An arrow on its way through choices to a state.
struct Path {
  SketchArrow arrow;
  std::string event;
  bool labelled = false;
  std::vector<ShapeId> choices;
};

class ChartMaker {
 public:
  ChartMaker(const Diagram& diagram, Diagnostics& diagnostics)
      : diagram_(diagram),
        diagnostics_(diagnostics),
        sketch_(diagram.location),
        leaving_(diagram.shapes.size()),
        places_(diagram.shapes.size()) {
    for (const DiagramLink& link : diagram.links) leaving_[link.from].push_back(&link);
    for (const ShapeId id : diagram.shapes.ids() | std::views::drop(1)) {
      const Shape& shape = diagram.shapes[id];
      if (!is_state(id)) continue;
      members_[shape.home].push_back(id);
      ++name_counts_[name_key(shape.id)];
      if (name_key(shape.title) != name_key(shape.id)) ++name_counts_[name_key(shape.title)];
    }
  }

  Chart make() && {
    places_[canvas] = root_place;
    add_members(canvas, 0);
    if (sketch_.chart.places.size() == 1) throw InputError(diagram_.location, "this diagram has no states");
    for (const DiagramLink& link : diagram_.links) {
      if (diagram_.shapes[link.to].kind == Shape::Kind::end) finishing_.insert(diagram_.shapes[link.to].home);
    }
    for (const DiagramLink& link : diagram_.links) {
      const Shape& from = diagram_.shapes[link.from];
      if (!is_state(link.from) && from.kind != Shape::Kind::start) continue;
      Path path;
      path.arrow.alternative.location = link.label.location;
      follow(link.from, link, std::move(path));
    }
    for (const ShapeId id : diagram_.shapes.ids()) add_descriptions(id);
    if (const Region& top = sketch_.chart.places[root_place].regions[0]; top.starts.empty()) {
      const Place& first = sketch_.chart.places[top.states.front()];
      diagnostics_.note(first.location,
                        fmt::format("no arrow comes from [*], so '{}' is the start", first.name));
    }
    return std::move(sketch_).finish(diagnostics_);
  }

 private:
  // A choice that leads nowhere is where things end.
  bool is_state(ShapeId id) const {
    const Shape::Kind kind = diagram_.shapes[id].kind;
    return kind == Shape::Kind::state || (kind == Shape::Kind::choice && leaving_[id].empty());
  }

  void add_members(ShapeId owner, std::size_t depth) {
    const PlaceId parent = *places_[owner];
    for (auto next = members_.lower_bound({owner, 0}); next != members_.end() && next->first.owner == owner;
         ++next) {
      if (depth > most_nesting) {
        throw InputError(diagram_.shapes[owner].location,
                         fmt::format("states may be nested at most {} deep", most_nesting));
      }
      if (owner != canvas) sketch_.chart.places[parent].regions.emplace_back();
      const std::size_t region = regions_[next->first] = sketch_.chart.places[parent].regions.size() - 1;
      for (const ShapeId id : next->second) {
        add_state(id, parent, region);
        add_members(id, depth + 1);
      }
    }
  }

  void add_state(ShapeId id, PlaceId parent, std::size_t region) {
    const Shape& shape = diagram_.shapes[id];
    const bool titled = !shape.title.empty() && name_counts_[name_key(shape.title)] == 1;
    std::string name = titled ? shape.title : shape.id;
    if (name.empty() || name == "*") name = "(" + name + ")";
    places_[id] = sketch_.chart.add_state(name, shape.location, parent, region);
    Place& place = sketch_.chart.places.back();
    if (!shape.title.empty() && shape.title != shape.id)
      place.aliases.push_back(titled ? shape.id : shape.title);
    place.notes = shape.notes;
    if (name_key(name) == "end") ends_[shape.home] = *places_[id];
  }

  // "event / action", for an event that some arrow has, is a transition that stays.
  void add_descriptions(ShapeId id) {
    const Shape& shape = diagram_.shapes[id];
    if (!places_[id]) return;
    for (const auto& [text, location] : shape.descriptions) {
      const Label label = parse_label(text);
      Place& place = sketch_.chart.places[*places_[id]];
      if (!label.action.empty() && sketch_.has_event(label.event) &&
          !is_one_of(name_key(label.event), {"entry", "enter", "exit", "do"})) {
        SketchArrow arrow{*places_[id], sketch_.trigger(label.event, location), {.location = location}};
        arrow.add_guard(label.guard, location);
        arrow.add_actions(label.action, location);
        sketch_.add(std::move(arrow));
      } else if (name_key(text) != name_key(place.name)) {
        const bool is_name = shape.descriptions.size() == 1 && text.size() <= most_alias_bytes &&
                             text.find_first_of("/=+") == std::string::npos &&
                             !name_counts_.contains(name_key(text));
        (is_name ? place.aliases : place.notes).push_back(text);
      }
    }
  }

  // After a choice, a bare label is a guard if the event is already known, and "if ..." always is.
  static Label branch_label(const DiagramLink& link, const Path& path) {
    Label label = parse_label(link.label.text);
    if (label.event == "*") label.event.clear();
    if (path.choices.empty() || label.event.empty()) return label;
    const std::string key = name_key(label.event);
    if (path.event.empty() && !key.starts_with("if ") && key != "else") return label;
    if (label.guard.empty()) label.guard = label.event.substr(key.starts_with("if ") ? 3 : 0);
    label.event.clear();
    return label;
  }

  void add_branch_guard(const DiagramLink& link, const Label& label, Path& path) const {
    const auto add = [&](const std::string& guard, const DiagramLink& its_link, bool negated) {
      if (guard.empty()) return;
      path.arrow.provisos.push_back(
          {{guard, its_link.label.location}, negated, true, path.arrow.actions.size()});
    };
    if (name_key(label.guard) != "else") return add(label.guard, link, false);
    for (const DiagramLink* other : leaving_[link.from]) {
      if (other != &link) add(branch_label(*other, path).guard, *other, true);
    }
  }

  void follow(ShapeId origin, const DiagramLink& link, Path path) {
    const Label label = branch_label(link, path);
    if (path.choices.empty()) {
      path.arrow.add_guard(label.guard, link.label.location);
    } else {
      add_branch_guard(link, label, path);
    }
    path.arrow.add_actions(label.action, link.label.location);
    if (path.event.empty()) path.event = label.event;
    path.labelled |= !link.label.text.empty();
    if (diagram_.shapes[link.to].kind != Shape::Kind::choice || is_state(link.to))
      return arrive(origin, link.to, path);
    if (std::ranges::count(path.choices, link.to) > 0) {
      diagnostics_.warning(link.label.location, "this arrow closes a circle of choices, and is left out");
      return;
    }
    path.choices.push_back(link.to);
    paths_ += leaving_[link.to].size();
    if (path.choices.size() > most_choices_in_a_row || paths_ > most_paths_through_choices) {
      throw InputError(link.label.location, "there are too many ways through the choices of this diagram",
                       fmt::format("at most {} may follow one another, with {} ways in all",
                                   most_choices_in_a_row, most_paths_through_choices));
    }
    for (const DiagramLink* next : leaving_[link.to]) follow(origin, *next, path);
  }

  void arrive(ShapeId origin, ShapeId target, Path& path) {
    const Shape& shape = diagram_.shapes[target];
    Alternative& alternative = path.arrow.alternative;
    const bool from_start = diagram_.shapes[origin].kind == Shape::Kind::start;
    if (shape.kind == Shape::Kind::end) {
      if (!path.labelled || from_start) return;  // it only marks a state as final
      alternative.to = end_state(shape);
    } else if (shape.kind == Shape::Kind::history || shape.kind == Shape::Kind::deep_history) {
      alternative.to = places_[shape.home.owner];
      alternative.history = shape.kind == Shape::Kind::history ? History::shallow : History::deep;
    } else {
      alternative.to = places_[target];
    }
    if (alternative.to.value_or(root_place) == root_place || (!from_start && !places_[origin])) {
      diagnostics_.warning(alternative.location, "this arrow does not join two states, and is left out");
    } else if (from_start) {
      add_start(diagram_.shapes[origin].home, path);
    } else {
      add_arrow(origin, path);
    }
  }

  void add_arrow(ShapeId origin, Path& path) {
    path.arrow.from = *places_[origin];
    const std::size_t regions = sketch_.chart.places[path.arrow.from].regions.size();
    const auto finishing =
        std::distance(finishing_.lower_bound({origin, 0}), finishing_.upper_bound({origin, SIZE_MAX}));
    const bool joins = path.event.empty() && regions > 1 && std::cmp_greater_equal(finishing, regions);
    if (joins || (regions > 0 && path.event == done_label)) {
      path.arrow.trigger = {.kind = Trigger::Kind::done};
    } else if (!path.event.empty()) {
      path.arrow.trigger = sketch_.trigger(path.event, path.arrow.alternative.location);
    }
    sketch_.add(std::move(path.arrow));
  }

  void add_start(Compartment home, const Path& path) {
    const Alternative& alternative = path.arrow.alternative;
    if (!regions_.contains(home)) return;
    const PlaceId parent = *places_[home.owner];
    PlaceId start = *alternative.to;
    if (start == parent && alternative.history) {
      sketch_.chart.places[parent].history = *alternative.history;
      return;
    }
    const auto& places = sketch_.chart.places;
    while (parent != root_place && start != root_place && places[start].parent != parent)
      start = places[start].parent;
    if (start == root_place || (parent != root_place && places[start].region != regions_[home])) {
      diagnostics_.warning(alternative.location,
                           "this start lies in another state or region, and is left out",
                           "give each substate a name of its own");
      return;
    }
    sketch_.add_start(start, parent, regions_[home]);
    for (const Phrase& action : path.arrow.actions) {
      if (parent == root_place) {
        sketch_.add_first_actions(action.text, action.location);
      } else {
        sketch_.chart.places[parent].notes.push_back("entry / " + action.text);
      }
    }
  }

  PlaceId end_state(const Shape& shape) {
    const Compartment home = regions_.contains(shape.home) ? shape.home : Compartment{};
    const auto [found, is_new] = ends_.try_emplace(home);
    if (is_new)
      found->second = sketch_.chart.add_state("end", shape.location, *places_[home.owner], regions_[home]);
    return found->second;
  }

  const Diagram& diagram_;
  Diagnostics& diagnostics_;
  Sketch sketch_;
  Indexed<ShapeId, std::vector<const DiagramLink*>> leaving_;
  Indexed<ShapeId, std::optional<PlaceId>> places_;
  std::map<Compartment, std::vector<ShapeId>> members_;
  std::map<Compartment, std::size_t> regions_;  // an empty compartment has none
  std::map<Compartment, PlaceId> ends_;
  std::set<Compartment> finishing_;  // those with an arrow to [*]
  std::map<std::string, std::size_t> name_counts_;
  std::size_t paths_ = 0;
};

}  // namespace

Chart chart_of(Diagram diagram, Diagnostics& diagnostics) {
  resolve_forks(diagram, diagnostics);
  return ChartMaker(diagram, diagnostics).make();
}

}  // namespace misstep
