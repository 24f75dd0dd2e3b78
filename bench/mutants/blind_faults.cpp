#include <algorithm>

#include "placing.hpp"

// A held-out set of faults, written without sight of the search, the shrinker or the other kinds.
namespace misstep::mutants {
namespace blind {
namespace {

constexpr int success = 200;
constexpr int conflict = 409;
constexpr int locked = 423;
constexpr int too_many_requests = 429;

// One of the cells that `fits` picks, if there are any.
std::optional<Cell> any_cell(Picker& pick, const std::function<bool(Cell)>& fits) {
  std::vector<Cell> cells;
  for (int state = 0; state < pick.table().states(); ++state) {
    for (int event = 0; event < pick.table().events(); ++event) {
      if (fits({state, event})) cells.push_back({state, event});
    }
  }
  if (cells.empty()) return std::nullopt;
  return cells[pick.count(0, static_cast<int>(cells.size()) - 1)];
}

// An arrow out of `state` to some other state.
std::optional<Cell> way_out(Picker& pick, int state) {
  return any_cell(pick, [&](Cell cell) { return cell.state == state && pick.table().after(cell) != state; });
}

bool enters(int state, Cell cell, const Behaviour& does) {
  return cell.state != state && does.state == state;
}

bool leaves(int state, Cell cell, const Behaviour& does) {
  return cell.state == state && does.state != state;
}

// Answers `status`, and leaves the entity where it was.
void stay_with(int status, Cell cell, Behaviour& does) {
  does.status = status;
  does.state = cell.state;
}

// A guard lists the statuses to refuse, and misses one added later: a disputed order can still be shipped.
Fault incomplete_denylist(Picker& pick) {
  const Cell usual = pick.arrow();
  const auto missed = any_cell(
      pick, [&](Cell cell) { return cell.event == usual.event && pick.table().status(cell) == conflict; });
  return missed ? in_cell(*missed, success, pick.table().at(usual)) : harmless;
}

// The idempotency key is only the entity and the action, so a new request soon after an earlier one of its
// kind gets the stored reply and does nothing.
Fault coarse_idempotency_key(Picker& pick) {
  const int action = pick.arrow().event;
  const std::uint32_t lifetime = pick.count(2, 4);
  return [=](Cell cell, Behaviour& does) {
    const bool is_stored = does.memory > 0;
    if (is_stored) --does.memory;
    if (cell.event != action || does.status != success) return;
    if (is_stored) {
      stay_with(success, cell, does);
    } else {
      does.memory = lifetime;
    }
  };
}

// One early return on a validation error skips the unlock, and another handler later needs that lock.
Fault lock_kept_on_error(Picker& pick) {
  const Cell early_return = pick.blank();
  const int needs_lock = pick.arrow().event;
  return [=](Cell cell, Behaviour& does) {
    if (does.memory == 1 && cell.event == needs_lock && does.status == success) stay_with(locked, cell, does);
    if (cell == early_return) does.memory = 1;
  };
}

// Wrong-state conflicts are counted as failed logins, so a client that retries too early is locked out.
Fault conflicts_cause_lockout(Picker& pick) {
  const int login = pick.arrow().event;
  const std::uint32_t allowed = pick.count(3, 5);
  return [=](Cell cell, Behaviour& does) {
    if (cell.event != login) return;
    if (does.status != success) {
      does.memory = std::min(does.memory + 1, allowed);
    } else if (does.memory == allowed) {
      stay_with(too_many_requests, cell, does);
    } else {
      does.memory = 0;
    }
  };
}

// A shortcut, such as a free order that skips payment, leaves a field null that a later step reads.
Fault shortcut_leaves_null(Picker& pick) {
  const StateTable& table = pick.table();
  const Cell shortcut = pick.arrow();
  const int joins = table.at(shortcut);
  const auto usual = any_cell(pick, [&](Cell cell) {
    return table.at(cell) == joins && cell.state < joins && cell.state != shortcut.state;
  });
  if (!usual || shortcut.state >= joins) return harmless;
  std::optional<Cell> reader = way_out(pick, joins);
  if (!reader) return harmless;
  for (int further = pick.between(0, 2); further > 0; --further)
    reader = way_out(pick, table.at(*reader)).value_or(*reader);
  return [shortcut, writer = *usual, reads = *reader](Cell cell, Behaviour& does) {
    enum Field : std::uint32_t { untouched, skipped, written };
    if (cell == reads && does.memory == skipped) stay_with(crash, cell, does);
    if (cell == shortcut && does.memory == untouched) does.memory = skipped;
    if (cell == writer) does.memory = written;
  };
}

// A unique index also covers soft-deleted rows, so subscribing again after one way of cancelling fails.
Fault soft_delete_collides(Picker& pick) {
  const Cell inserts = pick.arrow();
  const auto soft_deletes = way_out(pick, pick.table().at(inserts));
  if (!soft_deletes) return harmless;
  return [inserts, hides = *soft_deletes](Cell cell, Behaviour& does) {
    enum Row : std::uint32_t { absent, live, hidden };
    if (cell == inserts && does.memory == hidden) {
      stay_with(crash, cell, does);
    } else if (cell == inserts) {
      does.memory = live;
    } else if (does.memory == live && leaves(hides.state, cell, does)) {
      does.memory = cell == hides ? hidden : absent;
    }
  };
}

// One write forgets to evict the cached status. Only a request that wrote nothing leaves the cache warm, and
// then guards go on checking the old status until another write gets through.
Fault missed_cache_eviction(Picker& pick) {
  const Cell forgets = pick.arrow();
  return [forgets, table = pick.table()](Cell cell, Behaviour& does) {
    enum Cache : std::uint32_t { cold, warm, stale };
    if (does.memory == stale) {
      answer_as(table, {forgets.state, cell.event}, cell.state, does);
      if (does.status == success) does.memory = cold;
    } else if (does.status != success) {
      does.memory = warm;
    } else {
      does.memory = cell == forgets && does.memory == warm ? stale : cold;
    }
  };
}

// One way out of a waiting state does not cancel its expiry job, which later expires an order that was paid.
// Requests stand for the clock.
Fault uncancelled_expiry(Picker& pick) {
  const Cell forgets = pick.arrow();
  const auto expiry = way_out(pick, forgets.state);
  if (!expiry || pick.table().at(*expiry) == pick.table().at(forgets)) return harmless;
  const int expired = pick.table().at(*expiry);
  const std::uint32_t delay = pick.count(3, 8);
  return [=](Cell cell, Behaviour& does) {
    if (enters(forgets.state, cell, does)) {
      does.memory = 0;  // a new job takes the place of the old one
    } else if (does.memory > 0) {
      if (--does.memory == 0) does.state = expired;
    } else if (cell == forgets) {
      does.memory = delay;
    }
  };
}

// A job takes a slot of its quota when it starts to run, and one way of stopping does not give it back.
Fault leaked_quota_slot(Picker& pick) {
  const Cell leaks = pick.arrow();
  if (pick.table().at(leaks) == leaks.state) return harmless;
  const std::uint32_t slots = pick.count(2, 5);
  return [=](Cell cell, Behaviour& does) {
    if (does.memory == slots && enters(leaks.state, cell, does)) stay_with(too_many_requests, cell, does);
    if (cell == leaks && does.memory < slots) ++does.memory;
  };
}

// An event store takes a snapshot every few events, and the snapshot's older schema saves one status as the
// status before it. The reply is right, and the next request loads the wrong status.
Fault lossy_snapshot(Picker& pick) {
  const Cell arrow = pick.arrow();
  const int unknown = pick.table().at(arrow);
  const std::uint32_t interval = pick.count(4, 10);
  return [arrow, unknown, interval, table = pick.table()](Cell cell, Behaviour& does) {
    if (does.memory == interval) {
      if (cell.state == unknown) answer_as(table, {arrow.state, cell.event}, arrow.state, does);
      does.memory = 0;
    }
    if (does.status == success) ++does.memory;
  };
}

// A webhook handler spots a duplicate only while it is the latest change. Delivered again any later, it is
// applied again, and drags the entity back.
Fault late_redelivery(Picker& pick) {
  const Cell webhook = pick.arrow();
  const int target = pick.table().at(webhook);
  return [=](Cell cell, Behaviour& does) {
    enum Delivery : std::uint32_t { unseen, latest, overtaken };
    if (cell == webhook) {
      does.memory = latest;
    } else if (does.memory == overtaken && cell.event == webhook.event && does.status == conflict) {
      does = {success, target, latest};
    } else if (does.memory == latest && does.status == success) {
      does.memory = overtaken;
    }
  };
}

// A handler looks for the record of an earlier step in the newest page of the history only, so it fails
// once enough changes have come since.
Fault first_page_only(Picker& pick) {
  const int recorded = pick.arrow().event;
  const Cell looks_up = pick.arrow();
  if (looks_up.event == recorded) return harmless;
  const std::uint32_t page_size = pick.count(1, 2) * 5;
  return [=](Cell cell, Behaviour& does) {
    // The memory is the record's place in the history, from 1 for the newest.
    if (does.status != success) return;
    if (cell == looks_up && does.memory > page_size) {
      stay_with(crash, cell, does);
    } else if (cell.event == recorded) {
      does.memory = 1;
    } else if (does.memory > 0 && does.memory <= page_size) {
      ++does.memory;
    }
  };
}

}  // namespace
}  // namespace blind

std::vector<FaultKindMaker> blind_kinds() {
  return {
      kind("incomplete-denylist", blind::incomplete_denylist),
      kind("coarse-idempotency-key", blind::coarse_idempotency_key),
      kind("lock-kept-on-error", blind::lock_kept_on_error),
      kind("conflicts-cause-lockout", blind::conflicts_cause_lockout),
      kind("shortcut-leaves-null", blind::shortcut_leaves_null),
      kind("soft-delete-collides", blind::soft_delete_collides),
      kind("missed-cache-eviction", blind::missed_cache_eviction),
      kind("uncancelled-expiry", blind::uncancelled_expiry),
      kind("leaked-quota-slot", blind::leaked_quota_slot),
      kind("lossy-snapshot", blind::lossy_snapshot),
      kind("late-redelivery", blind::late_redelivery),
      kind("first-page-only", blind::first_page_only),
  };
}

}  // namespace misstep::mutants
