#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "placing.hpp"

// Held-out mistakes of backend services, of the sort that example-based tests let through.
namespace misstep::mutants {
namespace fresh {
namespace {

bool moves(Cell cell, const Behaviour& does) {
  return does.state != cell.state;
}

// A handler's error path deletes the record that the handler creates, even where an earlier, accepted
// request created it. Another handler needs the record.
Fault cleanup_deletes_original(Picker& pick) {
  enum Record : std::uint32_t { absent, present, dangling };
  const int creates = pick.arrow().event;
  const int reads = pick.arrow().event;
  if (creates == reads) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (cell.event == creates && accepted(cell, does)) does.memory = present;
    if (cell.event == creates && !accepted(cell, does) && does.memory == present) does.memory = dangling;
    if (cell.event == reads && accepted(cell, does) && does.memory == dangling) does.status = crash;
  };
}

// A second service follows the events with its own copy of the table, and one transition is not published
// to it. One handler asks that service for leave to go on.
Fault follower_drifts(Picker& pick) {
  const Cell unpublished = pick.arrow();
  const int asks = pick.arrow().event;
  return [=, table = pick.table()](Cell cell, Behaviour& does) {
    if (!accepted(cell, does) || cell == unpublished) return;
    const Cell followed{static_cast<int>(does.memory), cell.event};
    if (cell.event == asks && table.at(followed) == StateTable::refused) {
      does = {409, cell.state, does.memory};
    } else {
      does.memory = static_cast<std::uint32_t>(table.after(followed));
    }
  };
}

// A transition to the same state runs the exit action but skips the entry action, as nothing changed.
// Leaving the state then releases its resource a second time.
Fault exit_without_entry(Picker& pick) {
  const int holds = pick.state();
  return [=](Cell cell, Behaviour& does) {
    if (cell.state != holds || !accepted(cell, does)) return;
    if (!moves(cell, does)) {
      does.memory = 1;
    } else if (does.memory == 1) {
      does.status = crash;
    }
  };
}

// Transitions are flushed in batches, as one upsert. One event writes a row keyed by the entity alone, and
// the database rejects a batch that touches that row twice.
Fault duplicate_key_in_batch(Picker& pick) {
  const int upserts = pick.arrow().event;
  const std::uint32_t batch = pick.count(4, 8);
  return [=](Cell cell, Behaviour& does) {
    if (!accepted(cell, does)) return;
    const std::uint32_t pending = does.memory / 3 + 1;
    const std::uint32_t rows = std::min(2U, does.memory % 3 + (cell.event == upserts ? 1U : 0U));
    if (pending == batch && rows == 2) does.status = crash;
    does.memory = pending == batch ? 0 : pending * 3 + rows;
  };
}

// A handler skips its write if the new state equals the last one that it wrote itself, though other
// handlers have moved the entity since.
Fault dirty_check_against_own_write(Picker& pick) {
  const int checks = pick.arrow().event;
  return [=](Cell cell, Behaviour& does) {
    if (cell.event != checks || !accepted(cell, does)) return;
    const std::uint32_t written = static_cast<std::uint32_t>(does.state) + 1;
    if (does.memory == written) does.state = cell.state;
    does.memory = written;
  };
}

// One transition adds an event to the entity's permitted events in place, where it should add it to a copy.
// From then on that event is acknowledged in states that should refuse it.
Fault permissions_changed_in_place(Picker& pick) {
  const std::vector<Cell> cells = pick.chain(2);
  return [grants = cells[0], granted = cells[1].event](Cell cell, Behaviour& does) {
    if (does.memory == 1 && cell.event == granted) does.status = 200;
    if (cell == grants) does.memory = 1;
  };
}

// One handler gets a lease from another service, which lasts a few transitions. Calling it again takes the
// stored lease without renewing it, and a later handler presents the expired lease.
Fault lease_never_renewed(Picker& pick) {
  const int acquires = pick.arrow().event;
  const Cell presents = pick.arrow();
  const std::uint32_t lasts = pick.count(3, 9);
  if (acquires == presents.event) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (!accepted(cell, does)) return;
    if (cell == presents && does.memory > lasts) {
      does = {409, cell.state, does.memory};
    } else if (does.memory > 0 || cell.event == acquires) {
      does.memory = std::min(does.memory + 1, lasts + 1);
    }
  };
}

// Two handlers share a circuit breaker that takes a refusal for an outage. It opens when most of their
// last few calls were refused.
Fault breaker_counts_refusals(Picker& pick) {
  const int first = pick.arrow().event;
  const int second = pick.arrow().event;
  const std::uint32_t window = pick.count(5, 8);
  if (first == second) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (cell.event != first && cell.event != second) return;
    if (static_cast<std::uint32_t>(std::popcount(does.memory)) + 1 >= window) {
      does = {crash, cell.state, does.memory};
    } else {
      does.memory = (does.memory * 2 + (accepted(cell, does) ? 0U : 1U)) % (1U << window);
    }
  };
}

// One event adds a child row and another marks it deleted. A query for the single child does not filter
// out deleted rows, so it fails once the child has been replaced.
Fault deleted_rows_joined(Picker& pick) {
  enum Child : std::uint32_t { none, live, deleted, replaced };
  const int adds = pick.arrow().event;
  const int removes = pick.arrow().event;
  const int queries = pick.arrow().event;
  if (adds == removes || queries == adds || queries == removes) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (!accepted(cell, does)) return;
    if (cell.event == adds && (does.memory == none || does.memory == deleted)) ++does.memory;
    if (cell.event == removes && does.memory == live) does.memory = deleted;
    if (cell.event == queries && does.memory == replaced) does.status = crash;
  };
}

// One handler saves the whole document from an older schema, which drops a field that another handler
// set. A transition that uses the field trusts a separate flag which says that it is there.
Fault old_writer_drops_field(Picker& pick) {
  enum Field : std::uint32_t { unset, set, dropped };
  const int sets = pick.arrow().event;
  const int saves = pick.arrow().event;
  const Cell uses = pick.arrow();
  if (sets == saves || uses.event == sets || uses.event == saves) return harmless;
  return [=](Cell cell, Behaviour& does) {
    if (!accepted(cell, does)) return;
    if (cell.event == sets) does.memory = set;
    if (cell.event == saves && does.memory == set) does.memory = dropped;
    if (cell == uses && does.memory == dropped) does.status = crash;
  };
}

// One handler looks for a follow-up transition without clearing the event that it has just handled. Where
// the new state accepts that event too, the entity moves twice.
Fault event_not_consumed(Picker& pick) {
  const int lingers = pick.arrow().event;
  return [=, table = pick.table()](Cell cell, Behaviour& does) {
    if (cell.event == lingers && accepted(cell, does)) does.state = table.after({does.state, lingers});
  };
}

// The reason for a refusal in one state is built from the latest entry of the history, and the formatter
// has no case for one kind of entry.
Fault history_entry_not_formatted(Picker& pick) {
  const Cell entry = pick.arrow();
  const Cell explains{pick.table().at(entry), pick.event()};
  return [=](Cell cell, Behaviour& does) {
    if (accepted(cell, does)) {
      does.memory = cell.event == entry.event ? 1 : 0;
    } else if (cell == explains && does.memory == 1) {
      does.status = crash;
    }
  };
}

}  // namespace
}  // namespace fresh

std::vector<FaultKindMaker> fresh_kinds() {
  return {
      kind("cleanup-deletes-original", fresh::cleanup_deletes_original),
      kind("follower-drifts", fresh::follower_drifts),
      kind("exit-without-entry", fresh::exit_without_entry),
      kind("duplicate-key-in-batch", fresh::duplicate_key_in_batch),
      kind("dirty-check-against-own-write", fresh::dirty_check_against_own_write),
      kind("permissions-changed-in-place", fresh::permissions_changed_in_place),
      kind("lease-never-renewed", fresh::lease_never_renewed),
      kind("breaker-counts-refusals", fresh::breaker_counts_refusals),
      kind("deleted-rows-joined", fresh::deleted_rows_joined),
      kind("old-writer-drops-field", fresh::old_writer_drops_field),
      kind("event-not-consumed", fresh::event_not_consumed),
      kind("history-entry-not-formatted", fresh::history_entry_not_formatted),
  };
}

}  // namespace misstep::mutants
