#include <catch2/catch.hpp>
#include <rapidcheck/catch.h>

#include "misstep/oracle/oracle.hpp"
#include "support/models.hpp"
#include "support/random_table.hpp"

namespace misstep::random_table {
namespace {

struct World {
  std::array<int, 2> states{};
  std::array<int, 2> owns{};
  int stock = 0;
};

struct Ending {
  World world;
  bool accepted = false;
  std::optional<int> output;
};

// Tries every order of a history's operations, with nothing merged or pruned.
class BruteForce {
 public:
  explicit BruteForce(const RandomTable& table) : table_(table) {}

  bool explains(const std::vector<Operation>& history) const {
    for (int start = 0; start < table_.starts * table_.starts; ++start) {
      if (explains({{start % table_.starts, start / table_.starts}}, history)) return true;
    }
    return false;
  }

  std::vector<Ending> endings(const World& world, const Operation& operation) const {
    if (!operation.call) return {{world, true}};
    const std::size_t entity = index_of(operation.entity);
    const std::vector<Value>& arguments = operation.call->arguments;
    const Data before{world.owns.at(entity), world.stock,
                      arguments.empty() ? 0 : static_cast<int>(*arguments.front().if_integer())};
    std::vector<Ending> all;
    const auto add = [&](const Change& change, const Rule& rule) {
      for (const Data& after : change.results(before)) {
        World& next = all.emplace_back(Ending{world, !rule.refuses, rule.output}).world;
        next.states.at(entity) = change.to.value_or(world.states.at(entity));
        next.owns.at(entity) = after.own;
        next.stock = after.stock;
      }
    };
    for (const Rule* rule :
         allowed(table_.rows[world.states.at(entity)].cells[index_of(operation.call->event)], before)) {
      add(rule->change, *rule);
      if (rule->interrupted && operation.outcome == Outcome::broken_off) add(*rule->interrupted, *rule);
    }
    return all.empty() ? std::vector<Ending>{{world}} : all;
  }

 private:
  static bool fits(const Operation& operation, const Ending& ending) {
    if (!operation.is_answered()) return true;
    const Reading& reading = operation.reading;
    const std::size_t entity = index_of(operation.entity);
    return ending.accepted == (operation.outcome == Outcome::accepted) &&
           (!reading.output || !ending.output || *reading.output == Value(*ending.output)) &&
           (!reading.state ||
            reading.states.front() == static_cast<StateId>(ending.world.states.at(entity))) &&
           (reading.variables.empty() ||
            reading.variables.front().second == Value(ending.world.owns.at(entity)));
  }

  bool explains(const World& world, const std::vector<Operation>& left) const {
    if (std::ranges::none_of(left, &Operation::is_answered)) return true;
    for (std::size_t next = 0; next < left.size(); ++next) {
      const auto came_before = [&](const Operation& other) {
        return other.is_answered() && other.received < left[next].sent;
      };
      if (std::ranges::any_of(left, came_before)) continue;
      std::vector<Operation> rest = left;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(next));
      for (const Ending& ending : endings(world, left[next])) {
        if (fits(left[next], ending) && explains(ending.world, rest)) return true;
      }
    }
    return false;
  }

  const RandomTable& table_;
};

// Makes up steps whose replies are mostly right, in an order that their times may or may not allow.
class Forger {
 public:
  Forger(Dice& dice, const RandomTable& table, const Model& model)
      : dice_(dice), table_(table), model_(model) {}

  std::vector<Operation> next_step() {
    now_ += Duration(20);
    const bool is_read = dice_.one_in(3);
    std::vector<Operation> operations(is_read ? 1 : 1 + dice_.below(3));
    for (Operation& operation : operations) {
      operation.entity = static_cast<EntityId>(dice_.below(table_.entities));
      operation.sent = now_ + Duration(dice_.below(8));
      operation.received = operation.sent + Duration(dice_.below(8));
      is_read ? forge_read(operation) : forge_call(operation);
    }
    return operations;
  }

 private:
  int mostly(int truth, int bound) { return dice_.one_in(12) ? dice_.below(bound) : truth; }

  void forge_read(Operation& read) {
    const int state = mostly(world_.states.at(index_of(read.entity)), static_cast<int>(table_.rows.size()));
    if (!dice_.one_in(3)) read.reading.state = state, read.reading.states = {static_cast<StateId>(state)};
    const auto own = static_cast<VariableId>(std::ranges::find(model_.variables, "own", &Variable::name) -
                                             model_.variables.begin());
    if (!dice_.one_in(3))
      read.reading.variables.emplace_back(own, mostly(world_.owns.at(index_of(read.entity)), 3));
  }

  void forge_call(Operation& operation) {
    operation.call = Call{static_cast<EventId>(dice_.below(RandomTable::events)), operation.entity, {}};
    if (operation.call->event == EventId{}) operation.call->arguments.emplace_back(dice_.below(3));
    if (dice_.one_in(5) && ++lost_ <= 3)
      operation.outcome = dice_.one_in(2) ? Outcome::unknown : Outcome::broken_off;
    const Ending ending = dice_.pick(BruteForce(table_).endings(world_, operation));
    if (operation.is_answered() || dice_.one_in(2)) world_ = ending.world;
    if (!operation.is_answered()) return;
    operation.outcome = mostly(ending.accepted ? 1 : 0, 2) == 1 ? Outcome::accepted : Outcome::refused;
    operation.reading.output = mostly(ending.output.value_or(0), 3);
  }

  Dice& dice_;
  const RandomTable& table_;
  const Model& model_;
  World world_;
  Instant now_;
  int lost_ = 0;
};

}  // namespace

TEST_CASE("on small histories the verdict is that of trying every order") {
  std::map<bool, int> verdicts;
  REQUIRE(rc::check([&] {
    Dice dice(*rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>())));
    const RandomTable table(dice, false);
    const Model model = written::model(table.yaml());
    RC_LOG() << table.yaml() << '\n';
    for ([[maybe_unused]] const int number : std::views::iota(0, 20)) {
      Oracle oracle(model, {}, Instant(), Instant());
      Forger forger(dice, table, model);
      std::vector<Operation> history;
      for (bool fits = true; fits && history.size() < 7;) {
        const std::vector<Operation> step = forger.next_step();
        history.insert(history.end(), step.begin(), step.end());
        fits = BruteForce(table).explains(history);
        ++verdicts[fits];
        RC_ASSERT(index_of(oracle.judge(step)) == index_of(fits ? Verdict::consistent : Verdict::diverged));
      }
    }
  }));
  CHECK(verdicts[true] > 2000);
  CHECK(verdicts[false] > 300);
}

}  // namespace misstep::random_table
