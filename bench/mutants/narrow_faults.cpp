#include <algorithm>
#include <set>

#include "placing.hpp"

// Each fault answers wrongly in one cell, after some histories and not after others.
namespace misstep::mutants {
namespace narrow {
namespace {

using Memory = std::uint32_t;

struct Step {
  int from;
  int event;
  int to;
  bool accepted;

  Cell cell() const { return {from, event}; }
  bool enters(int state) const { return to == state && from != state; }
};

struct Bug {
  Cell where;
  int status;  // the wrong one
  std::function<Memory(Memory, Step)> remember;
  std::function<bool(Memory)> strikes;  // by what was remembered before the step
};

constexpr int conflict = 409;

bool is_sometimes_right(const StateTable& table, const Bug& bug) {
  std::vector<std::pair<int, Memory>> queue{{0, 0}};
  std::set<std::pair<int, Memory>> seen;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const auto [state, memory] = queue[next];
    if (state == bug.where.state && !bug.strikes(memory)) return true;
    for (int event = 0; event < table.events(); ++event) {
      const Cell cell{state, event};
      if (cell == bug.where) continue;
      const Step step{state, event, table.after(cell), table.at(cell) != StateTable::refused};
      const std::pair place{step.to, bug.remember(memory, step)};
      if (seen.insert(place).second) queue.push_back(place);
    }
  }
  return false;
}

// A cell that is wrong on every first use would not have been shipped.
Fault plant(const Picker& pick, const Bug& bug) {
  if (!is_sometimes_right(pick.table(), bug)) return harmless;
  return [bug](Cell cell, Behaviour& does) {
    if (cell == bug.where && bug.strikes(does.memory)) {
      does = {bug.status, cell.state, does.memory};
    } else {
      does.memory = bug.remember(does.memory, {cell.state, cell.event, does.state, does.status == 200});
    }
  };
}

auto equals(Memory value) {
  return [value](Memory memory) { return memory == value; };
}

// One handler guards on a cached copy, which only the error path fills, and which outlives a few writes.
Fault stale_guard(Picker& pick) {
  const Cell where = pick.arrow();
  const Memory lifetime = pick.count(2, 4);
  constexpr Memory span = 8;  // memory is the cached state * span + the writes until it expires, or 0
  const auto remember = [=](Memory cache, Step step) -> Memory {
    if (!step.accepted) return cache > 0 ? cache : static_cast<Memory>(step.from) * span + lifetime;
    return cache % span > 1 ? cache - 1 : 0;
  };
  const auto strikes = [=, table = pick.table()](Memory cache) {
    return cache > 0 && table.at({static_cast<int>(cache / span), where.event}) == StateTable::refused;
  };
  return plant(pick, {where, conflict, remember, strikes});
}

// The idempotency store keeps failures too, so a request once sent too early is refused until it is evicted.
Fault replayed_refusal(Picker& pick) {
  const Cell where = pick.arrow();
  const Memory entries = pick.count(3, 8);
  const auto remember = [=](Memory left, Step step) -> Memory {
    if (step.event == where.event) return step.accepted ? 0 : entries;
    return left > 0 ? left - 1 : 0;
  };
  return plant(pick, {where, conflict, remember, at_least(1)});
}

// A guard tests `approved_at IS NOT NULL` for "is approved", and only one event clears that column.
Fault timestamp_as_state(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(2, 4));
  const Cell meant = path.front();
  const Cell where{pick.table().after(path.back()), meant.event};
  const int clears = pick.event();
  if (pick.table().at(where) != StateTable::refused) return harmless;
  const auto remember = [=](Memory is_set, Step step) -> Memory {
    if (step.enters(meant.state)) return 1;
    return step.accepted && step.event == clears ? 0 : is_set;
  };
  return plant(pick, {where, 200, remember, equals(1)});
}

// A handler reads a row that the usual route creates, but a shortcut or a rework leaves the entity without.
Fault bypassed_setup(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(3, 5));
  const int creates = pick.table().after(path.front());
  const auto remember = [=](Memory has_row, Step step) -> Memory {
    if (step.enters(creates)) return 1;
    return step.to < creates ? 0 : has_row;
  };
  return plant(pick, {path.back(), crash, remember, equals(0)});
}

// A handler looks for an earlier record in the history, and reads only the newest page of it.
Fault first_page_only(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(2, 3));
  const int wanted = path.front().event;
  const Memory page = pick.count(4, 10);
  const auto remember = [=](Memory place, Step step) -> Memory {
    if (!step.accepted) return place;
    if (step.event == wanted) return 1;
    return place > 0 ? std::min(place + 1, page + 1) : 0;
  };
  return plant(pick, {path.back(), crash, remember, equals(page + 1)});
}

// One event takes a hold and another releases it, but they need not alternate, and settling expects one at
// most.
Fault unbalanced_holds(Picker& pick) {
  const Cell where = pick.arrow();
  const int takes = pick.arrow().event;
  const int releases = pick.arrow().event;
  if (takes == releases) return harmless;
  const auto remember = [=](Memory holds, Step step) -> Memory {
    if (step.accepted && step.event == takes) return std::min<Memory>(holds + 1, 8);
    return step.accepted && step.event == releases && holds > 0 ? holds - 1 : holds;
  };
  return plant(pick, {where, crash, remember, at_least(2)});
}

// A transition queues a background job, whose write comes a little later and fails one handler's version
// check.
Fault background_write(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(2, 3));
  const Memory delay = pick.count(3, 6);
  const auto remember = [=](Memory wait, Step step) -> Memory {
    if (wait > 0) return wait - 1;
    return step.cell() == path.front() ? delay : 0;
  };
  return plant(pick, {path.back(), conflict, remember, equals(1)});
}

// The limiter meant for one sensitive action is keyed by entity alone, so any refusal fills its leaky bucket.
Fault shared_limiter(Picker& pick) {
  const Cell where = pick.arrow();
  const Memory limit = pick.count(3, 6);
  const auto remember = [=](Memory level, Step step) -> Memory {
    if (!step.accepted) return std::min(level + 1, 2 * limit);
    return level > 0 ? level - 1 : 0;
  };
  return plant(pick, {where, 429, remember, at_least(limit)});
}

// An event store takes a snapshot every few versions, and one handler takes the last of the events since:
// none.
Fault snapshot_boundary(Picker& pick) {
  const Cell where = pick.arrow();
  const Memory period = pick.count(4, 10);
  const auto remember = [=](Memory version, Step step) -> Memory {
    return step.accepted ? version % period + 1 : version;
  };
  return plant(pick, {where, crash, remember, equals(period)});
}

// A handler sets a field before it validates. Another refusal rolls that back, but a success saves it.
Fault dirty_session(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(2, 4));
  const Cell sets{path.front().state, pick.event()};
  enum : Memory { clean, dirty, saved };
  const auto remember = [=](Memory field, Step step) -> Memory {
    if (field == saved) return saved;
    if (step.accepted) return field == dirty ? saved : clean;
    return step.cell() == sets ? dirty : clean;
  };
  return plant(pick, {path.back(), crash, remember, equals(saved)});
}

// A duration is taken between two events' latest times, and is negative where they came in the other order.
Fault negative_duration(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(3, 5));
  const int starts = path[0].event;
  const int ends = path[1].event;
  if (starts == ends) return harmless;
  enum : Memory { no_end, in_order, reversed };
  const auto remember = [=](Memory times, Step step) -> Memory {
    if (step.accepted && step.event == ends) return in_order;
    return step.accepted && step.event == starts && times != no_end ? reversed : times;
  };
  return plant(pick, {path.back(), crash, remember, equals(reversed)});
}

// Each way into a state upserts a row under its own key, and one handler's query expects a single row.
Fault two_ways_in(Picker& pick) {
  const std::vector<Cell> path = pick.chain(pick.count(2, 3));
  const int state = pick.table().after(path.front());
  constexpr Memory several = ~Memory{0};
  const auto remember = [=, events = pick.table().events()](Memory row, Step step) -> Memory {
    if (!step.enters(state)) return row;
    const auto key = static_cast<Memory>(1 + step.from * events + step.event);
    return row == 0 || row == key ? key : several;
  };
  return plant(pick, {path.back(), crash, remember, equals(several)});
}

}  // namespace
}  // namespace narrow

std::vector<FaultKindMaker> narrow_kinds() {
  return {
      kind("stale-guard", narrow::stale_guard),
      kind("replayed-refusal", narrow::replayed_refusal),
      kind("timestamp-as-state", narrow::timestamp_as_state),
      kind("bypassed-setup", narrow::bypassed_setup),
      kind("first-page-only", narrow::first_page_only),
      kind("unbalanced-holds", narrow::unbalanced_holds),
      kind("background-write", narrow::background_write),
      kind("shared-limiter", narrow::shared_limiter),
      kind("snapshot-boundary", narrow::snapshot_boundary),
      kind("dirty-session", narrow::dirty_session),
      kind("negative-duration", narrow::negative_duration),
      kind("two-ways-in", narrow::two_ways_in),
  };
}

}  // namespace misstep::mutants
