#include <algorithm>
#include <utility>

#include "placing.hpp"

// Tuning kinds that each stand for one programming mistake, which mostly shows in several cells.
namespace misstep::mutants {
namespace {

// The arrows of a shortest way from the start to `goal`: the way that a developer would have tried.
std::vector<Cell> usual_route(const StateTable& table, int goal) {
  std::vector<std::optional<Cell>> entered_by(table.states());
  std::vector<int> queue{0};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (int event = 0; event < table.events(); ++event) {
      const Cell cell{queue[next], event};
      const int to = table.at(cell);
      if (to == StateTable::refused || to == 0 || entered_by[to]) continue;
      entered_by[to] = cell;
      queue.push_back(to);
    }
  }
  std::vector<Cell> route;
  for (std::optional<Cell> cell = entered_by[goal]; cell; cell = entered_by[cell->state])
    route.insert(route.begin(), *cell);
  return route;
}

// A handler never checks the current state, so that an order can be cancelled from anywhere.
Fault guard_forgotten(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell meant = pick.arrow();
  return [event = meant.event, to = table.at(meant)](Cell cell, Behaviour& does) {
    if (cell.event == event && does.status == 409) does = {200, to, does.memory};
  };
}

// A state's `case` lacks its `break`, so the next state's case gets the events that it does not handle.
Fault case_falls_through(Picker& pick) {
  const StateTable& table = pick.table();
  return [table, state = pick.between(0, table.states() - 2)](Cell cell, Behaviour& does) {
    if (cell.state == state && does.status == 409) answer_as(table, {state + 1, cell.event}, state, does);
  };
}

// Two entries of a state's positional array of handlers are in each other's place.
Fault handlers_swapped(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell one = pick.arrow();
  const Cell other{one.state, pick.event()};
  return [=](Cell cell, Behaviour& does) {
    if (cell == one || cell == other) answer_as(table, cell == one ? other : one, cell.state, does);
  };
}

// A state added later is missing from the map of error messages, so that refusing anything there throws.
Fault no_message_for_state(Picker& pick) {
  return [state = pick.state()](Cell cell, Behaviour& does) {
    if (cell.state == state && does.status == 409) does.status = crash;
  };
}

// Two states share a code in the database: the reply is right, but the next request loads the other state.
Fault stored_code_collides(Picker& pick) {
  const StateTable& table = pick.table();
  const int saved = pick.between(1, table.states() - 1);
  const int loaded = pick.state();
  return [=](Cell cell, Behaviour& does) {
    if (cell.state == saved) answer_as(table, {loaded, cell.event}, loaded, does);
  };
}

// The idempotency key is just the event's name, so repeating the last success gets its stored reply.
Fault repeat_taken_for_retry(Picker& pick) {
  return [event = pick.event()](Cell cell, Behaviour& does) {
    if (does.memory == 1 && cell.event == event) {
      does = {200, cell.state, 1};
    } else if (does.status == 200) {
      does.memory = cell.event == event ? 1 : 0;
    }
  };
}

// One transition forgets to invalidate the cache, so the next event is judged by the state before it.
Fault stale_cache(Picker& pick) {
  const StateTable& table = pick.table();
  return [table, where = pick.arrow()](Cell cell, Behaviour& does) {
    if (std::exchange(does.memory, 0) == 1) {
      answer_as(table, {where.state, cell.event}, cell.state, does);
    } else if (cell == where) {
      does.memory = 1;
    }
  };
}

// One handler forgets to commit: the next success commits for it, but a refusal's rollback undoes its work.
Fault commit_forgotten(Picker& pick) {
  return [where = pick.arrow()](Cell cell, Behaviour& does) {
    if (does.memory == 1 && does.status == 409) does.state = where.state;
    does.memory = cell == where ? 1 : 0;
  };
}

// An event that came too early is refused but stays in the inbox, and fires by itself once it is valid.
Fault refused_but_queued(Picker& pick) {
  const StateTable& table = pick.table();
  return [table, early = pick.blank()](Cell cell, Behaviour& does) {
    if (cell == early) does.memory = 1;
    const int to = table.at({does.state, early.event});
    if (does.memory == 1 && does.status == 200 && to != StateTable::refused) does = {200, to, 0};
  };
}

// "Send back" restores the previous state instead of its fixed target, which is right only on the usual way.
Fault returns_to_previous(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell where = pick.arrow();
  const std::vector<Cell> route = usual_route(table, where.state);
  if (route.empty() || route.back().state != table.at(where)) return harmless;
  return [where](Cell cell, Behaviour& does) {
    if (cell == where) does.state = static_cast<int>(does.memory);
    if (does.state != cell.state) does.memory = static_cast<std::uint32_t>(cell.state);
  };
}

// A handler reads a field that a step of the usual way sets, and that is null after any other way.
Fault unset_on_other_route(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell reader = pick.arrow();
  const std::vector<Cell> route = usual_route(table, reader.state);
  if (route.empty()) return harmless;
  const Cell setter = route[pick.between(0, static_cast<int>(route.size()) - 1)];
  return [=](Cell cell, Behaviour& does) {
    if (cell == setter) does.memory = 1;
    if (cell == reader && does.memory == 0) does.status = crash;
  };
}

// Reserving and releasing are assumed to pair up, and a CHECK constraint fails once the count would pass 0.
Fault balance_goes_negative(Picker& pick) {
  constexpr std::uint32_t most = 15;
  const int credit = pick.event();
  const int debit = pick.event();
  const std::uint32_t opening = pick.count(1, 3);
  if (credit == debit) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (does.status != 200) return;
    std::uint32_t balance = does.memory ^ opening;  // so that a memory of 0 is the opening balance
    if (cell.event == credit) balance = std::min(balance + 1, most);
    if (cell.event == debit && balance == 0) does.status = crash;
    if (cell.event == debit && balance > 0) --balance;
    does.memory = balance ^ opening;
  };
}

// A later step takes two records by position, assuming that the address was given before the payment.
Fault order_assumed(Picker& pick) {
  enum Seen : std::uint8_t { neither, in_order, only_second, reversed };
  const int first = pick.event();
  const int second = pick.event();
  const Cell reader = pick.arrow();
  if (first == second) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (does.status != 200) return;
    if (cell == reader && does.memory == reversed) does.status = crash;
    if (cell.event == second && does.memory == neither) does.memory = only_second;
    if (cell.event == first && does.memory == neither) does.memory = in_order;
    if (cell.event == first && does.memory == only_second) does.memory = reversed;
  };
}

// A guard seeks an earlier approval in only the newest page of the audit log, and refuses once it is older.
Fault only_first_page_read(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell guarded = pick.arrow();
  const std::vector<Cell> route = usual_route(table, guarded.state);
  if (route.empty()) return harmless;
  const int steps = static_cast<int>(route.size());
  const int position = pick.between(0, steps - 1);
  const std::uint32_t page = pick.count(steps - position + 2, steps - position + 10);
  // The memory is the approval's line in the log of all requests, newest first; 0 where there is none.
  return [guarded, approval = route[position], page](Cell cell, Behaviour& does) {
    if (cell == guarded && does.memory > page) does = {409, cell.state, does.memory};
    if (does.memory > 0 && does.memory <= page) ++does.memory;
    if (cell == approval) does.memory = 1;
  };
}

}  // namespace

std::vector<FaultKindMaker> mistake_kinds() {
  return {
      kind("guard-forgotten", guard_forgotten),
      kind("case-falls-through", case_falls_through),
      kind("handlers-swapped", handlers_swapped),
      kind("no-message-for-state", no_message_for_state),
      kind("stored-code-collides", stored_code_collides),
      kind("repeat-taken-for-retry", repeat_taken_for_retry),
      kind("stale-cache", stale_cache),
      kind("commit-forgotten", commit_forgotten),
      kind("refused-but-queued", refused_but_queued),
      kind("returns-to-previous", returns_to_previous),
      kind("unset-on-other-route", unset_on_other_route),
      kind("balance-goes-negative", balance_goes_negative),
      kind("order-assumed", order_assumed),
      kind("only-first-page-read", only_first_page_read),
  };
}

}  // namespace misstep::mutants
