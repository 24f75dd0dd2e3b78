#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

// A condition on an arrow: an expression, or else free text.
struct Proviso {
  Phrase phrase;
  bool negated = false;           // it guards another branch of a choice, and this one is the `else`
  bool in_choice = false;         // some branch of a choice is always taken, so it cannot cause a refusal
  std::size_t after_actions = 0;  // how many of the arrow's actions run before it is tested
};

// A transition of a table or a diagram, before it is known which of its texts are expressions.
struct SketchArrow {
  PlaceId from{};
  std::optional<Trigger> trigger;  // with none, the event takes the target's name
  Alternative alternative;
  std::vector<Proviso> provisos;
  std::vector<Phrase> actions;

  // Both take text as it was written, which may be empty, "else", or several actions.
  void add_guard(const std::string& text, const Location& location);
  void add_actions(const std::string& text, const Location& location);
};

// Builds a chart from the forms that declare nothing: tables and diagrams.
class Sketch {
 public:
  explicit Sketch(const Location& location) { chart.location = location; }

  // An outermost state, added on its first mention.
  PlaceId state(const std::string& name, const Location& location);
  std::optional<PlaceId> find_state(std::string_view name) const;
  // A timer, "*", or an event, which is added on its first mention.
  Trigger trigger(const std::string& name, const Location& location);
  bool has_event(std::string_view name) const;

  void add(SketchArrow arrow) { arrows_.push_back(std::move(arrow)); }
  void add_start(PlaceId place, PlaceId parent = root_place, std::size_t region = 0);
  // What happens on the way to the start: the variables' first values.
  void add_first_actions(const std::string& text, const Location& location) {
    first_.add_actions(text, location);
  }

  Chart finish(Diagnostics& diagnostics) &&;

  Chart chart;

 private:
  Trigger event(const std::string& name, const Location& location);
  void name_events();
  void skip_diagonal();

  std::unordered_map<std::string, PlaceId> states_;
  std::unordered_map<std::string, EventId> events_;
  std::vector<SketchArrow> arrows_;
  SketchArrow first_;
};

}  // namespace misstep
