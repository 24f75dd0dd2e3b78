#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "misstep/formats/limits.hpp"
#include "misstep/formats/load.hpp"
#include "state_names.hpp"
#include "ways.hpp"

namespace misstep {
namespace {

// Walks the standings of a chart, and gives each one a row of the flat table.
class Flattener {
 public:
  Flattener(const Chart& chart, Diagnostics& diagnostics)
      : chart_(chart),
        rules_(chart, diagnostics),
        hierarchy_(chart),
        ways_(chart, hierarchy_, rules_),
        namer_(chart, hierarchy_),
        visited_(chart.places.size(), false) {}

  Model flatten() {
    model_ = {.name = chart_.name,
              .location = chart_.location,
              .events = rules_.events(),
              .variables = chart_.variables,
              .entities = chart_.entities};
    // Rows keep their written order where they can. Otherwise they come as they are reached, since a leaf
    // with the other regions at their starts may be a standing that never arises.
    if (hierarchy_.is_plain()) add_unvisited_leaves(false);
    for (const PlaceId start : chart_.places[root_place].regions[0].starts) {
      for (const StateId state : states_at(start)) model_.starts.push_back(state);
    }
    fill_rows();
    add_unvisited_leaves(true);
    return std::move(model_);
  }

 private:
  struct Running {
    TimerId timer{};
    PlaceId owner{};
    const ChartCell* cell = nullptr;
  };
  struct Row {
    const Standing* standing = nullptr;
    std::vector<Running> timers;
  };

  std::vector<StateId> states_at(PlaceId place) {
    std::vector<StateId> states;
    for (const Move& move : hierarchy_.go({.standing = {.active = {root_place}}}, place)) {
      states.push_back(state_after(move));
    }
    return states;
  }

  void add_unvisited_leaves(bool fill) {
    for (const PlaceId place : chart_.places.ids()) {
      if (!chart_.is_leaf(place) || visited_[place]) continue;
      states_at(place);
      if (fill) fill_rows();
    }
  }

  StateId state_after(const Move& move) {
    for (const PlaceId place : move.entered) visited_[place] = true;
    const auto [found, is_new] = ids_.try_emplace(hierarchy_.with_useful_memory(move.standing),
                                                  static_cast<StateId>(model_.states.size()));
    if (!is_new) return found->second;
    expect_room();
    model_.states.add(namer_.state_for(found->first));
    rows_.add({&found->first, timers_of(found->first)});
    return found->second;
  }

  void expect_room() const {
    if (model_.states.size() >= chart_.places.size() + most_combined_states) {
      throw InputError(chart_.location,
                       fmt::format("parallel regions and history combine into more than {} further states",
                                   most_combined_states),
                       "test independent regions as separate models");
    }
    if ((model_.states.size() + 1) * model_.events.size() > most_cells) {
      throw InputError(chart_.location,
                       fmt::format("a model may have at most {} cells (states times events)", most_cells),
                       "split it into several models");
    }
  }

  // A timer of the state "*" belongs to each outermost state that has none of that name.
  std::vector<Running> timers_of(const Standing& standing) {
    const std::vector<PlaceId> places = hierarchy_.innermost_first(standing);
    std::vector<Running> running;
    for (const PlaceId place : places) {
      for (const ChartCell& cell : chart_.places[place].cells) {
        const bool done = cell.trigger.kind == Trigger::Kind::done && hierarchy_.is_done(standing, place);
        if ((cell.trigger.kind != Trigger::Kind::timer && !done) || cell.alternatives.empty()) continue;
        const auto same_name = [&](const Running& other) { return other.cell->trigger == cell.trigger; };
        if (place == root_place && std::ranges::any_of(running, same_name)) continue;
        const PlaceId owner = place == root_place ? places[places.size() - 2] : place;
        const auto [found, is_new] = timer_ids_.try_emplace({owner, &cell});
        if (is_new) found->second = model_.timers.add(rules_.timer(cell));
        running.push_back({found->second, owner, &cell});
      }
    }
    return running;
  }

  void fill_rows() {
    model_.cells.reserve(model_.cells.empty() ? model_.states.size() * model_.events.size() : 0);
    for (; filled_ < model_.states.size(); ++filled_) fill_row(static_cast<StateId>(filled_));
  }

  void fill_row(StateId state) {
    Indexed<EventId, std::vector<Handler>> handlers(model_.events.size());
    std::vector<Handler> for_the_rest;
    for (const PlaceId place : hierarchy_.innermost_first(*rows_[state].standing)) {
      for (const ChartCell& cell : chart_.places[place].cells) {
        if (cell.trigger.kind == Trigger::Kind::event) inherit(handlers[cell.trigger.event], place, cell);
        if (cell.trigger.kind == Trigger::Kind::other_events) inherit(for_the_rest, place, cell);
      }
    }
    for (const EventId event : model_.events.ids()) {
      model_.cells.push_back(add(state, handlers[event].empty() ? for_the_rest : handlers[event], event));
    }
    const std::vector<Running> timers = rows_[state].timers;  // a copy, since add() makes rows
    for (const Running& running : timers) {
      const Handler handler{running.owner, &running.cell->alternatives};
      StateTimer timer{running.timer, add(state, {&handler, 1}, std::nullopt)};
      model_.states[state].timers.push_back(std::move(timer));
    }
  }

  void inherit(std::vector<Handler>& handlers, PlaceId place, const ChartCell& cell) const {
    const auto is_inner = [&](const Handler& handler) { return chart_.is_within(handler.owner, place); };
    if (std::ranges::none_of(handlers, is_inner)) handlers.push_back({place, &cell.alternatives});
  }

  std::vector<TransitionId> add(StateId state, std::span<const Handler> handlers,
                                std::optional<EventId> event) {
    std::vector<TransitionId> ids;
    if (handlers.empty()) return ids;
    for (Transition& transition : transitions(state, handlers, event)) {
      if (model_.transitions.size() >= most_transitions) {
        throw InputError(chart_.location,
                         fmt::format("a model may have at most {} transitions", most_transitions),
                         "split it into several models");
      }
      ids.push_back(model_.transitions.add(std::move(transition)));
    }
    return ids;
  }

  std::vector<Transition> transitions(StateId from, std::span<const Handler> handlers,
                                      std::optional<EventId> event) {
    std::vector<Transition> all;
    for (Way& way : ways_.from(*rows_[from].standing, handlers, event)) {
      Transition& transition = way.transition;
      transition.from = from;
      transition.to = state_after(way.move);
      transition.event = event;
      transition.restarts = restarts(way);
      if (way.then.alternatives) transition.then = transitions(transition.to, {&way.then, 1}, event);
      if (way.interrupted.alternatives)
        transition.interrupted = transitions(from, {&way.interrupted, 1}, event);
      all.push_back(std::move(transition));
    }
    return all;
  }

  std::vector<TimerId> restarts(const Way& way) const {
    std::vector<Running> kept;
    for (const Running& running : rows_[way.transition.to].timers) {
      if (std::ranges::count(rows_[way.transition.from].timers, running.timer, &Running::timer) > 0) {
        kept.push_back(running);
      }
    }
    std::vector<TimerId> timers;
    for (const Running& running : kept) {
      const bool reentered = std::ranges::count(way.move.entered, running.owner) > 0;
      // The guard of a `when done` is looked at again whenever an event may have changed its variables.
      const bool rechecked = running.cell->trigger.kind == Trigger::Kind::done && way.transition.event &&
                             !way.transition.actions.empty();
      const bool asked = std::ranges::any_of(way.restarters, [&](PlaceId restarter) {
        return chart_.is_within(running.owner, restart_scope(restarter, kept));
      });
      if (reentered || rechecked || asked) timers.push_back(running.timer);
    }
    return timers;
  }

  // `restart: true` means the timers of its own state, or else of the nearest one around it that has any.
  PlaceId restart_scope(PlaceId place, const std::vector<Running>& kept) const {
    const auto is_inside = [&](const Running& running) { return chart_.is_within(running.owner, place); };
    while (place != root_place && std::ranges::none_of(kept, is_inside)) place = chart_.places[place].parent;
    return place;
  }

  const Chart& chart_;
  Rules rules_;
  Hierarchy hierarchy_;
  Ways ways_;
  StateNamer namer_;
  Model model_;
  std::map<Standing, StateId> ids_;
  Indexed<StateId, Row> rows_;
  std::size_t filled_ = 0;
  std::map<std::pair<PlaceId, const ChartCell*>, TimerId> timer_ids_;
  Indexed<PlaceId, bool> visited_;
};

}  // namespace

Model compile(Chart chart, Diagnostics& diagnostics) {
  const auto written = std::make_shared<const Chart>(std::move(chart));
  Model model = Flattener(*written, diagnostics).flatten();
  diagnostics.throw_if_errors();
  model.chart = written;
  return model;
}

}  // namespace misstep
