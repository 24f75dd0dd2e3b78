#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <set>

#include <fmt/core.h>
#include <unistd.h>

#include "misstep/core/text.hpp"
#include "misstep/learn/live_teacher.hpp"

// Systems that exist only in memory, learned through the real executor on simulated time.
namespace misstep::testing {

struct Machine {
  struct Move {
    int status = 409;  // 0 loses the reply
    std::size_t to = 0;
  };

  std::size_t events = 0;
  std::function<Move(std::size_t state, std::size_t event)> step;  // from state 0
  std::function<std::string(std::size_t state)> name;              // none where the state is hidden
};

using Rows = std::vector<std::vector<std::optional<std::size_t>>>;  // the target of each valid cell

inline Machine machine_of(const Rows& rows, bool shown) {
  Machine machine{rows.front().size(), [rows](std::size_t state, std::size_t event) {
                    return Machine::Move{rows[state][event] ? 200 : 409, rows[state][event].value_or(state)};
                  }};
  if (shown) machine.name = [](std::size_t state) { return fmt::format("s{}", state); };
  return machine;
}

// Every state can be reached: each hangs off one of the `reach` states before it. Then come as many arrows
// again.
inline Rows random_rows(std::uint32_t seed, std::size_t states, std::size_t events, std::size_t reach) {
  std::mt19937 random(seed);
  Rows rows(states, Rows::value_type(events));
  const auto link = [&](std::size_t from, std::size_t to) {
    std::optional<std::size_t>& cell = rows[from][random() % events];
    if (cell) return false;
    cell = to;
    return true;
  };
  for (std::size_t state = 1; state < states;)
    state += link(state - 1 - random() % std::min(state, reach), state) ? 1 : 0;
  for (std::size_t arrow = 0; arrow < states; ++arrow) {
    const std::size_t from = random() % states;
    link(from, random() % states);
  }
  return rows;
}

// Whether no word gets other responses from the table than from the machine.
inline bool is_exact(const LearnedTable& table, const Machine& machine) {
  std::vector<std::pair<StateId, std::size_t>> pairs{{StateId{}, 0}};
  std::set<std::pair<StateId, std::size_t>> seen(pairs.begin(), pairs.end());
  for (std::size_t next = 0; next < pairs.size(); ++next) {
    const auto [learned, real] = pairs[next];
    for (const InputId input : table.rows[learned].cells.ids()) {
      const Machine::Move move = machine.step(real, index_of(input));
      const LearnedTable::Cell& cell = table.rows[learned].cells[input];
      const Response expected{move.status == 200 ? Response::Kind::accepted : Response::Kind::refused,
                              machine.name ? machine.name(move.to) : ""};
      if (cell.response != expected) return false;
      if (seen.emplace(cell.to, move.to).second) pairs.emplace_back(cell.to, move.to);
    }
  }
  return true;
}

class MachineDriver final : public Driver {
 public:
  MachineDriver(Loop& loop, const Machine& machine) : loop_(loop), machine_(machine) {}

  void send(const Request& request, Completion done) override {
    const std::vector<std::string_view> words = split(request.send, ' ');
    const std::string entity(words[0]);
    Reply reply{.status = 200, .sent = loop_.now(), .received = loop_.now() + std::chrono::milliseconds(1)};
    if (words[1] == "create") {
      entities[entity] = 0;
    } else if (words[1] == "delete") {
      entities.erase(entity);
    } else {
      const Machine::Move move =
          machine_.step(entities.at(entity), static_cast<std::size_t>(*parse_integer(words[1].substr(1))));
      entities[entity] = move.to;
      reply.status = move.status;
      if (move.status == 0) reply.fate = Fate::closed;
      if (machine_.name) reply.body = machine_.name(move.to);
    }
    loop_.set_alarm(reply.received, [done = std::move(done), reply] { done(reply); });
  }

  std::map<std::string, std::size_t> entities;

 private:
  Loop& loop_;
  const Machine& machine_;
};

// The config of a machine's driver. Its events are e0, e1 and so on, and `states` may add to its model.
inline Config config_of(const Machine& machine, const std::string& states = "") {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("misstep-learn-{}.yaml", getpid());
  std::string events;
  for (std::size_t event = 0; event < machine.events; ++event) events += fmt::format("e{}: {{}}, ", event);
  std::ofstream(path) << "model: {events: {" << events << "}, " << states << "}\n"
                      << "target: exec:none\n"
                         "create: '{{unique}} create'\n"
                         "cleanup: '{{unique}} delete'\n"
                         "events: {'*': '{{unique}} {{event}}'}\n"
                      << (machine.name ? "read: {state: body}\n" : "");
  Diagnostics diagnostics;
  Config config = load_config(path, {}, diagnostics);
  std::filesystem::remove(path);
  return config;
}

struct Lesson : Learned {
  std::uint64_t requests = 0;
  std::size_t leftovers = 0;
};

inline Lesson learn_machine(const Machine& machine, const LearningOptions& options = {},
                            LearningLimits limits = {}, std::uint64_t seed = 1) {
  const Config config = config_for_learning(config_of(machine));
  const Alphabet alphabet = alphabet_of(*config.model);
  SimulatedLoop loop;
  MachineDriver driver(loop, machine);
  Executor executor(loop, config, {&driver});
  Stop stop(loop);
  LiveTeacher teacher(executor, alphabet, stop, limits, seed);
  Learned learned = loop.run(learn(teacher, options));
  return {std::move(learned), executor.link().requests(), driver.entities.size()};
}

}  // namespace misstep::testing
