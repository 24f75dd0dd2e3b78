#pragma once

#include <map>
#include <optional>
#include <vector>

#include "misstep/formats/chart.hpp"

namespace misstep {

// Parses and type-checks a chart's expressions.
class Rules {
 public:
  Rules(const Chart& chart, Diagnostics& diagnostics);

  const Indexed<EventId, Event>& events() const { return events_; }

  // For each alternative, a transition with its effect, guard, actions and outputs, but no states.
  std::vector<Transition> of(const std::vector<Alternative>& alternatives, std::optional<EventId> event);

  Timer timer(const ChartCell& cell);

 private:
  void add_event(const ChartEvent& event);
  Vocabulary vocabulary(std::optional<EventId> event) const;
  std::vector<Transition> parse(const std::vector<Alternative>& alternatives, const Vocabulary& names);
  std::optional<Assignment> assignment(const Phrase& action, Vocabulary names);

  const Chart& chart_;
  Diagnostics& diagnostics_;
  Vocabulary variables_;
  Indexed<EventId, Event> events_;
  // An inherited cell is asked for once in each state that inherits it.
  std::map<std::pair<const Alternative*, std::optional<EventId>>, std::vector<Transition>> parsed_;
};

}  // namespace misstep
