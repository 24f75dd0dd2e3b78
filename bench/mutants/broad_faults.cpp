#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "placing.hpp"

// Each fault may be wrong in any number of cells.
namespace misstep::mutants {

namespace {

void refuse(Cell cell, Behaviour& does) {
  does.status = 409;
  does.state = cell.state;
}

// A handler takes `state >= closed` to mean finished, though live states were later added to the enum's end.
Fault enum_order_trusted(Picker& pick) {
  const StateTable& table = pick.table();
  const int closed = pick.between(table.states() / 2, table.states() - 1);
  return [closed, event = pick.event()](Cell cell, Behaviour& does) {
    if (cell.event == event && cell.state >= closed) refuse(cell, does);
  };
}

// A handler asks whether its target may follow the current state, and not whether this event may lead there.
Fault only_target_checked(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell meant = pick.arrow();
  return [table, event = meant.event, to = table.at(meant)](Cell cell, Behaviour& does) {
    if (cell.event == event && does.status == 409 && std::ranges::count(table.next[cell.state], to) > 0)
      does = {200, to, does.memory};
  };
}

// A handler is registered twice, so its event is applied again wherever the new state accepts it too.
Fault registered_twice(Picker& pick) {
  const StateTable& table = pick.table();
  return [table, event = pick.event()](Cell cell, Behaviour& does) {
    const int again = table.at({does.state, event});
    if (cell.event == event && again != StateTable::refused) does.state = again;
  };
}

// The ORM leaves zero values out of an update, so a handler cannot take an entity back to the first state.
Fault zero_not_saved(Picker& pick) {
  return [event = pick.event()](Cell cell, Behaviour& does) {
    if (cell.event == event && does.state == 0) does.state = cell.state;
  };
}

// An UPDATE that changes no row is taken for a lost race, so an event that keeps the state is refused.
Fault no_rows_changed(Picker& /*pick*/) {
  return [](Cell cell, Behaviour& does) {
    if (does.state == cell.state) refuse(cell, does);
  };
}

// A handler memoizes its target on the entity without the state in the key, and reuses it from other states.
Fault target_memoized(Picker& pick) {
  return [event = pick.event()](Cell cell, Behaviour& does) {
    if (cell.event != event || does.status != 200) return;
    if (does.memory == 0) does.memory = static_cast<std::uint32_t>(does.state) + 1;
    does.state = static_cast<int>(does.memory) - 1;
  };
}

// The entity's last error is cached by event, and is given again after the state has come to allow the event.
Fault refusal_cached(Picker& pick) {
  return [event = pick.event()](Cell cell, Behaviour& does) {
    if (cell.event == event && does.memory == 1) refuse(cell, does);
    if (does.status == 409) does.memory = cell.event == event ? 1 : 0;
  };
}

// A state subscribes a one-shot listener on entry and never drops it, so it takes an event in a later state.
Fault listener_left_behind(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell heard = pick.arrow();
  return [heard, to = table.at(heard)](Cell cell, Behaviour& does) {
    if (cell.state == heard.state) does.memory = 1;
    if (cell.event != heard.event || std::exchange(does.memory, 0) == 0) return;
    if (does.status == 409) does = {200, to, 0};
  };
}

// One way out of a state does not cancel its timeout, which fires some requests later and moves the entity.
Fault timeout_not_cancelled(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell way_out = pick.arrow();
  const int expired = table.at({way_out.state, pick.event()});
  const std::uint32_t delay = pick.count(2, 8);
  if (expired == StateTable::refused || expired == table.at(way_out)) return harmless;
  // The memory is the number of requests until it fires. Coming back to the state replaces the timeout.
  return [=](Cell cell, Behaviour& does) {
    if (cell == way_out) {
      does.memory = delay;
    } else if (does.memory > 0) {
      --does.memory;
      if (does.memory == 0) does.state = expired;
    }
    if (does.state == way_out.state) does.memory = 0;
  };
}

// Every nth event triggers a snapshot, which one handler takes before its change, so that the change is lost.
Fault snapshot_taken_early(Picker& pick) {
  return [event = pick.event(), period = pick.count(4, 16)](Cell cell, Behaviour& does) {
    if (does.status != 200) return;
    does.memory = (does.memory + 1) % period;
    if (does.memory == 0 && cell.event == event) does.state = cell.state;
  };
}

// "Continue" goes to the furthest stage reached so far, and so skips the stages that were sent back to redo.
Fault furthest_stage_resumed(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell onward = pick.arrow();
  if (table.at(onward) <= onward.state) return harmless;
  return [onward](Cell cell, Behaviour& does) {
    if (cell == onward) does.state = std::max(does.state, static_cast<int>(does.memory));
    does.memory = std::max(does.memory, static_cast<std::uint32_t>(does.state));
  };
}

// A handler compares the version with that of its last run as text, and throws because "10" is before "9".
Fault versions_compared_as_text(Picker& pick) {
  constexpr std::uint32_t base = 100;
  return [event = pick.event()](Cell cell, Behaviour& does) {
    if (does.status != 200) return;
    const std::uint32_t version = std::min(does.memory % base + 1, base - 1);
    const std::uint32_t last_run = does.memory / base;
    if (cell.event == event && std::to_string(version) < std::to_string(last_run)) does.status = crash;
    does.memory = (cell.event == event ? version : last_run) * base + version;
  };
}

// Each kind of event adds its tag to a column sized for a usual life, and too many kinds overflow it.
Fault too_many_tags(Picker& pick) {
  const StateTable& table = pick.table();
  const int room = pick.between(table.events() / 2 + 1, table.events() - 1);
  return [room](Cell cell, Behaviour& does) {
    if (does.status != 200) return;
    does.memory |= 1U << cell.event;
    if (std::popcount(does.memory) > room) does.status = crash;
  };
}

// An error path lacks its `return` and replies twice, so later requests get the status of the one before.
Fault replies_one_behind(Picker& pick) {
  // The memory is the status that waits in the entity's queue of replies.
  return [where = pick.blank()](Cell cell, Behaviour& does) {
    if (does.memory != 0) {
      does.status = static_cast<int>(std::exchange(does.memory, static_cast<std::uint32_t>(does.status)));
    } else if (cell == where) {
      does.memory = 409;
    }
  };
}

}  // namespace

std::vector<FaultKindMaker> broad_kinds() {
  return {
      kind("enum-order-trusted", enum_order_trusted),
      kind("only-target-checked", only_target_checked),
      kind("registered-twice", registered_twice),
      kind("zero-not-saved", zero_not_saved),
      kind("no-rows-changed", no_rows_changed),
      kind("target-memoized", target_memoized),
      kind("refusal-cached", refusal_cached),
      kind("listener-left-behind", listener_left_behind),
      kind("timeout-not-cancelled", timeout_not_cancelled),
      kind("snapshot-taken-early", snapshot_taken_early),
      kind("furthest-stage-resumed", furthest_stage_resumed),
      kind("versions-compared-as-text", versions_compared_as_text),
      kind("too-many-tags", too_many_tags),
      kind("replies-one-behind", replies_one_behind),
  };
}

}  // namespace misstep::mutants
