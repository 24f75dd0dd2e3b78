#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "misstep/core/text.hpp"

// Random state tables. Each is both YAML for misstep and plain C++ for a test to run, so that a system built
// on one shares no code with the expression language, the step function or the oracle.
namespace misstep::random_table {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int below(int bound) { return static_cast<int>(random_() % static_cast<std::uint64_t>(bound)); }
  bool one_in(int odds) { return below(odds) == 0; }
  template <typename Item>
  Item pick(const std::vector<Item>& items) {
    return items[below(static_cast<int>(items.size()))];
  }

 private:
  std::mt19937_64 random_;
};

// What a rule sees: the entity's own variable, the shared one, and the call's argument. Each is 0, 1 or 2.
struct Data {
  int own = 0;
  int stock = 0;
  int amount = 0;
};

struct Guard {
  const char* text;
  bool (*holds)(const Data&);
};

struct Action {
  const char* text;
  std::vector<Data> (*results)(const Data&);
};

// In both lists the last one needs an argument.
inline const std::vector<Guard> guards{
    {"own < 2", [](const Data& data) { return data.own < 2; }},
    {"own == 1", [](const Data& data) { return data.own == 1; }},
    {"stock < 1", [](const Data& data) { return data.stock < 1; }},
    {"amount <= own", [](const Data& data) { return data.amount <= data.own; }}};

inline const std::vector<Action> actions{
    {"own = (own + 1) % 3",
     [](const Data& data) { return std::vector<Data>{{(data.own + 1) % 3, data.stock}}; }},
    {"own = 0", [](const Data& data) { return std::vector<Data>{{0, data.stock}}; }},
    {"stock = (stock + 1) % 3",
     [](const Data& data) { return std::vector<Data>{{data.own, (data.stock + 1) % 3}}; }},
    {"own = any(1, 2)", [](const Data& data) { return std::vector<Data>{{1, data.stock}, {2, data.stock}}; }},
    {"own = amount", [](const Data& data) { return std::vector<Data>{{data.amount, data.stock}}; }}};

struct Change {
  std::optional<int> to;
  const Action* action = nullptr;

  std::vector<Data> results(const Data& data) const {
    return action != nullptr ? action->results(data) : std::vector{data};
  }
};

struct Rule {
  const Guard* guard = nullptr;
  bool otherwise = false;
  bool refuses = false;
  bool restarts = false;
  Change change;
  std::optional<int> output;
  std::optional<Change> then;
  std::optional<Change> interrupted;
};
using Rules = std::vector<Rule>;

inline std::vector<const Rule*> allowed(const Rules& rules, const Data& data) {
  std::vector<const Rule*> found;
  for (const Rule& rule : rules) {
    if (rule.otherwise ? found.empty() : rule.guard == nullptr || rule.guard->holds(data))
      found.push_back(&rule);
  }
  return found;
}

struct Countdown {
  bool is_exact = true;  // `after`, as against `within`
  int seconds = 0;       // 0: one more than the entity's own variable
  Rules rules;
};

struct Row {
  std::vector<Rules> cells;
  std::optional<Countdown> timer;
};

struct RandomTable {
  static constexpr int events = 3;  // the first has the argument

  // Without `takes_time` there are no timers and no slow calls.
  RandomTable(Dice& dice, bool takes_time)
      : entities(dice.one_in(3) ? 2 : 1), starts(dice.one_in(5) ? 2 : 1), rows(2 + dice.below(3)) {
    for (Row& row : rows) {
      if (takes_time && dice.one_in(2)) {
        row.timer = Countdown{!dice.one_in(3), dice.below(4), {{.change = change(dice, false)}}};
        if (dice.one_in(4)) row.timer->rules.front().guard = &guards[dice.below(3)];
      }
      for (int event = 0; event < events; ++event) {
        const bool is_invalid = dice.one_in(3) && (event != 1 || &row != rows.data());
        row.cells.push_back(is_invalid ? Rules() : cell(dice, event == 0, takes_time, row.timer.has_value()));
      }
    }
  }

  std::string yaml() const {
    std::vector<std::string> states;
    for (const Row& row : rows) {
      std::vector<std::string> cells;
      for (int event = 0; event < events; ++event) {
        if (!row.cells[event].empty())
          cells.push_back(fmt::format("e{}: {}", event, text_of(row.cells[event])));
      }
      if (row.timer) {
        cells.push_back(
            fmt::format("'{} {}s': {}", row.timer->is_exact ? "after" : "within",
                        row.timer->seconds > 0 ? std::to_string(row.timer->seconds) : "{{own + 1}}",
                        text_of(row.timer->rules)));
      }
      states.push_back(fmt::format("s{}: {{{}}}", states.size(), joined(cells, ", ")));
    }
    return fmt::format(
        "{{entities: {}, start: {}, vars: {{own: 0}}, shared: {{stock: 0}},\n"
        "  events: {{e0: {{amount: 0..2}}, e1: {{}}, e2: {{}}}}, states: {{\n  {}}}}}",
        entities, starts == 1 ? "s0" : "[s0, s1]", joined(states, ",\n  "));
  }

  int entities;
  int starts;
  std::vector<Row> rows;

 private:
  Change change(Dice& dice, bool has_argument) const {
    Change made;
    if (!dice.one_in(4)) made.to = dice.below(static_cast<int>(rows.size()));
    if (dice.one_in(2)) made.action = &actions[dice.below(has_argument ? 5 : 4)];
    return made;
  }

  Rules cell(Dice& dice, bool has_argument, bool takes_time, bool has_timer) const {
    Rules rules(dice.one_in(3) ? 2 : 1);
    for (Rule& rule : rules) {
      rule.otherwise = &rule != rules.data() && rules.front().guard != nullptr && dice.one_in(2);
      if (!rule.otherwise && dice.one_in(3)) rule.guard = &guards[dice.below(has_argument ? 4 : 3)];
      rule.change = change(dice, has_argument);
      if (dice.one_in(3)) rule.output = dice.below(3);
      rule.refuses = &rule != rules.data() && dice.one_in(3);
      if (rule.refuses) continue;
      rule.restarts = has_timer && !rule.change.to && dice.one_in(2);
      if (takes_time && dice.one_in(6)) rule.then = change(dice, has_argument);
      if (dice.one_in(6)) rule.interrupted = change(dice, has_argument);
    }
    return rules;
  }

  static std::string text_of(const Change& change, std::vector<std::string> keys = {}) {
    if (change.to) keys.push_back(fmt::format("to: s{}", *change.to));
    if (change.action != nullptr) keys.push_back(fmt::format("do: '{}'", change.action->text));
    return "{" + joined(keys, ", ") + "}";
  }

  static std::string text_of(const Rules& rules) {
    std::vector<std::string> texts;
    for (const Rule& rule : rules) {
      std::vector<std::string> keys;
      if (rule.otherwise || rule.guard != nullptr)
        keys.push_back(fmt::format("if: '{}'", rule.otherwise ? "else" : rule.guard->text));
      if (rule.refuses) keys.emplace_back("refuse: true");
      if (rule.restarts) keys.emplace_back("restart: true");
      if (rule.output) keys.push_back(fmt::format("output: {}", *rule.output));
      if (rule.then) keys.push_back("then: " + text_of(*rule.then));
      if (rule.interrupted) keys.push_back("interrupted: " + text_of(*rule.interrupted));
      texts.push_back(text_of(rule.change, keys));
    }
    return "[" + joined(texts, ", ") + "]";
  }
};

}  // namespace misstep::random_table
