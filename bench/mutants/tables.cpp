#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "misstep/core/text.hpp"
#include "mutant.hpp"

namespace misstep::mutants {
namespace {

struct Shape {
  int states;
  int events;
  int reach;       // each state hangs off one of this many before it; few make a deep table
  double forward;  // further arrows for each state
  double backward;
  double loops;
};

const std::map<std::string, Shape> shape_sizes{
    {"flow", {7, 5, 2, 0.4, 0, 0}},         {"lock", {5, 4, 2, 0.2, 0.9, 0.4}},
    {"workflow", {8, 6, 2, 0.4, 0.5, 0.1}}, {"protocol", {14, 6, 4, 0.2, 1.0, 0.2}},
    {"deep", {30, 8, 3, 0.2, 0.9, 0.1}},    {"wide", {100, 12, 16, 0.3, 1.0, 0.1}},
};

}  // namespace

const std::vector<std::string>& shapes() {
  static const std::vector<std::string> names{"flow", "lock", "workflow", "protocol", "deep", "wide"};
  return names;
}

StateTable make_table(const std::string& name, Random& random) {
  const Shape& shape = shape_sizes.at(name);
  StateTable table{name, std::vector(shape.states, std::vector(shape.events, StateTable::refused))};
  const auto below = [&](int bound) {
    return static_cast<int>(random() % static_cast<std::uint64_t>(bound));
  };
  const auto link = [&](int from, int to) {
    int& cell = table.next[from][below(shape.events)];
    const bool is_free = cell == StateTable::refused;
    if (is_free) cell = to;
    return is_free;
  };
  for (int state = 1; state < shape.states;)
    state += link(state - 1 - below(std::min(state, shape.reach)), state) ? 1 : 0;
  for (int added = 0; added < shape.forward * shape.states; ++added) {
    const int from = below(shape.states - 1);
    link(from, from + 1 + below(std::min(3, shape.states - 1 - from)));
  }
  for (int added = 0; added < shape.backward * shape.states; ++added) {
    const int from = 1 + below(shape.states - 1);
    link(from, below(from));
  }
  for (int added = 0; added < shape.loops * shape.states; ++added) {
    const int state = below(shape.states);
    link(state, state);
  }
  return table;
}

std::string model_yaml(const StateTable& table) {
  std::vector<std::string> events;
  std::vector<std::string> rows;
  events.reserve(table.events());
  for (int event = 0; event < table.events(); ++event) events.push_back(fmt::format("e{}: {{}}", event));
  for (int state = 0; state < table.states(); ++state) {
    std::vector<std::string> cells;
    for (int event = 0; event < table.events(); ++event) {
      if (table.at({state, event}) != StateTable::refused)
        cells.push_back(fmt::format("e{}: s{}", event, table.at({state, event})));
    }
    rows.push_back(fmt::format("s{}: {{{}}}", state, joined(cells, ", ")));
  }
  return fmt::format("{{events: {{{}}}, states: {{{}}}}}", joined(events, ", "), joined(rows, ", "));
}

}  // namespace misstep::mutants
