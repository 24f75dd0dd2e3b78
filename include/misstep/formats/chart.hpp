#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "misstep/model/model.hpp"

// A model as its author wrote it: nested, with its expressions still text. Every reader gives a chart, every
// writer takes one, and compile() flattens one into a Model.
namespace misstep {

// A state of a chart, which may hold others. A StateId is a state of the flat model.
enum class PlaceId : std::uint32_t {};

// The place around all the states. Its cells are those of the state "*".
inline constexpr PlaceId root_place{};

struct Phrase {
  std::string text;
  Location location;
};

struct Output {
  Value value;  // text may hold {{placeholders}}
  Location location;
};

// How a composite state is entered: at its start, at the substate that was left, or at the leaves that were.
enum class History { none, shallow, deep };

struct Alternative {
  Effect effect = Effect::accept;
  std::optional<Phrase> guard;
  bool otherwise = false;  // `if: else`
  std::optional<PlaceId> to;
  std::optional<History> history;  // in place of the target's own
  std::vector<Phrase> actions;
  std::vector<Output> outputs;
  bool restart = false;
  std::vector<Alternative> then;
  std::vector<Alternative> interrupted;
  std::string note;
  Location location;
};

struct Trigger {
  enum class Kind { event, other_events, timer, done };

  Kind kind = Kind::event;
  EventId event{};
  std::string timer;  // "after 30m"

  auto operator<=>(const Trigger&) const = default;
};

struct ChartCell {
  Trigger trigger;
  std::vector<Alternative> alternatives;
  Location location;
};

struct Region {
  std::vector<PlaceId> states;
  std::vector<PlaceId> starts;  // any of these
};

struct Place {
  std::string name;
  std::vector<std::string> aliases;
  std::vector<std::string> notes;
  PlaceId parent{};
  std::size_t region = 0;       // of its parent
  std::vector<Region> regions;  // none in a leaf; several run in parallel
  History history = History::none;
  std::vector<ChartCell> cells;
  Location location;
};

struct ChartArgument {
  std::string name;
  std::variant<IntegerRange, Value::List, Phrase> domain;
  Location location;
};

struct ChartEvent {
  std::string name;
  std::vector<ChartArgument> arguments;
  Location location;
};

struct Chart {
  std::string name;
  Location location;
  Indexed<PlaceId, Place> places{Place{.name = "*", .regions = {Region{}}}};
  Indexed<EventId, ChartEvent> events;
  Indexed<VariableId, Variable> variables;
  std::size_t entities = 1;

  // Adds a state to a region that `parent` already has.
  PlaceId add_state(std::string state_name, const Location& where, PlaceId parent = root_place,
                    std::size_t region = 0);

  bool is_leaf(PlaceId place) const { return places[place].regions.empty(); }
  bool is_nested() const { return places[root_place].regions[0].states.size() + 1 < places.size(); }
  // A place is within itself.
  bool is_within(PlaceId inner, PlaceId outer) const;
  // Whether one of the place's own cells leads to another.
  bool has_way_out(PlaceId place) const;
  const ChartCell* done_cell(PlaceId place) const;

  // For each event, whether some state has a cell for it.
  Indexed<EventId, bool> events_in_cells() const;
  std::vector<std::string> state_names() const;
  // "pay", "*", "after 30m" or "when done".
  std::string spelling(const Trigger& trigger) const;
  // "outer.inner"
  std::string path(PlaceId place) const;
};

// Of "refuse", "skip" and "?", which stand in a cell in place of the next state.
std::optional<Effect> parse_effect(std::string_view word);

// `after 30m`, `within 5s` or `after {{ttl}}s`, taken apart.
struct TimerSpelling {
  Timer::Kind kind = Timer::Kind::after;
  Duration unit{};
  std::string count;  // "ttl"
  std::size_t count_offset = 0;
};
std::optional<TimerSpelling> parse_timer(std::string_view text);

// `failures += 1`, taken apart.
struct ActionSpelling {
  std::string variable;
  char operation = '=';  // or '+', or '-'
  std::string value;
  std::size_t value_offset = 0;

  std::string new_value() const;  // "failures + (1)"
};
std::optional<ActionSpelling> parse_action(std::string_view text);

}  // namespace misstep
