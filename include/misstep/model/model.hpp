#pragma once

#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "misstep/core/id.hpp"
#include "misstep/core/time.hpp"
#include "misstep/expr/template.hpp"

// The flat table that everything runs on. Nesting, history, parallel regions, "*" and `else` exist only in
// the chart that it is compiled from.
namespace misstep {

enum class VariableId : std::uint32_t {};
enum class TimerId : std::uint32_t {};
enum class TransitionId : std::uint32_t {};

// In a model's expressions, variable v has slot v, and an event's argument a has slot variables.size() + a.
struct Variable {
  std::string name;
  Value initial;
  bool shared = false;
  Location location;
};

struct IntegerRange {
  std::int64_t low = 0;
  std::int64_t high = 0;  // included

  auto operator<=>(const IntegerRange&) const = default;
  // Unsigned, since the ends may be further apart than the largest integer.
  std::uint64_t width() const { return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low); }
};

struct Argument {
  std::string name;
  std::variant<IntegerRange, Value::List, Template> domain;  // a template is computed from the variables
};

struct Event {
  std::string name;
  std::vector<Argument> arguments;
  Location location;
};

struct Condition {
  Expression test;
  bool wanted = true;  // `else` is every other guard, not wanted
};

struct Assignment {
  VariableId variable{};
  Expression value;  // `x += 1` is held as `x + (1)`
};

enum class Effect { accept, refuse, skip, unclear };

// One alternative of a cell or of a timer.
struct Transition {
  Effect effect = Effect::accept;
  StateId from{};
  StateId to{};
  std::optional<EventId> event;  // none for a timer's
  std::vector<Condition> guard;  // all must hold
  std::vector<Assignment> actions;
  std::vector<Template> outputs;  // any of them is allowed; with none, every output is
  // Timers that run in both `from` and `to`, and start again. Any other such timer keeps running.
  std::vector<TimerId> restarts;
  std::vector<Transition> then;         // alternatives, from `to`
  std::vector<Transition> interrupted;  // alternatives, from `from`
  Location location;
  std::string note;
};

struct Timer {
  enum class Kind { after, within };

  Kind kind = Kind::after;
  std::string name;                 // "after 30m"
  Duration unit{};                  // the whole length, unless there is a count
  std::optional<Expression> count;  // `after {{ttl}}s`
  Location location;
};

// A timer as it runs in one state. A composite state's timer runs in each of its substates.
struct StateTimer {
  TimerId timer{};
  std::vector<TransitionId> alternatives;
};

struct State {
  std::string name;  // unique
  // What else the system may call it: its leaf in each region, and the composites around those.
  std::vector<std::string> aliases;
  std::vector<StateTimer> timers;
  Location location;
};

struct Chart;

struct Model {
  std::shared_ptr<const Chart> chart;  // as written, for `check` and `show`
  std::string name;
  Location location;
  Indexed<StateId, State> states;
  Indexed<EventId, Event> events;
  Indexed<VariableId, Variable> variables;
  Indexed<TimerId, Timer> timers;
  Indexed<TransitionId, Transition> transitions;
  std::vector<std::vector<TransitionId>> cells;  // by cell_index(); an empty one is invalid
  std::vector<StateId> starts;
  std::size_t entities = 1;

  bool has_more_than_a_state() const { return !variables.empty() || entities > 1; }
  std::size_t cell_index(StateId state, EventId event) const {
    return index_of(state) * events.size() + index_of(event);
  }
  std::span<const TransitionId> cell(StateId state, EventId event) const {
    return cells[cell_index(state, event)];
  }
};

enum class CellKind { valid, invalid, unclear, skipped };

// Valid where some alternative accepts; else unclear, or skipped, where every alternative is; else invalid.
CellKind kind_of_cell(const Model& model, StateId state, EventId event);

bool has_way_out(const Model& model, StateId state);

// By exact name, or else by folded name.
std::optional<EventId> find_event(const Model& model, std::string_view name);

}  // namespace misstep
